import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { holdsEpoch, recover } from '#domain';
import { rows } from '#store';
import { Transactions } from '../transactions/transactions.js';

/** Takes back the slots of replicas whose lease has ended. */
@Injectable()
export class LostReplicas {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: Transactions,
  ) {}

  async recover(): Promise<void> {
    const db = this.database.manager;
    const stranded = await rows<{ id: number; epoch: number; planned: boolean }>(
      db,
      `SELECT t.id, t.epoch, coalesce(r.draining, false) AS planned FROM tickets t LEFT JOIN replicas r USING (lease)
       WHERE t.slot = 'held' AND (r.expires_at > now()) IS NOT TRUE ORDER BY t.id`,
    );
    for (const { id, epoch, planned } of stranded) {
      await this.transactions.run({ actor: 'engine', action: 'ticket.recover' }, async (tx) => {
        const state = await tx.lockTicket(id);
        if (state && holdsEpoch(state.ticket, epoch))
          await tx.save(recover(state, { planned }, tx.now));
      });
    }

    // A replica that never returns leaves its row, and perhaps word of a stop that it never heard.
    await db.query(
      `WITH gone AS (DELETE FROM replicas WHERE expires_at < now() - interval '1 hour' RETURNING name)
       DELETE FROM effects WHERE kind = 'delivery' AND replica IN (SELECT name FROM gone)
         AND replica NOT IN (SELECT name FROM replicas WHERE expires_at > now())`,
    );
  }
}
