import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { holdsEpoch, isPlannedLoss, recover } from '#domain';
import { Queues } from '#queues';
import { cutLeaseShort, disconnectedLeases, isStoreOutage, row, rows } from '#store';
import { TicketFaults } from '../tickets/ticket-faults.js';
import { Transactions } from '../transactions/transactions.js';

interface StrandedTicket {
  id: number;
  epoch: number;
  draining: boolean;
  /** This is null if the replica's row is gone. */
  expiresAt: Date | null;
  databaseUpSince: Date;
}

/** Takes back the slots of replicas whose lease has ended. */
@Injectable()
export class LostReplicas {
  /** This is when this engine last reached Postgres after an outage, by Postgres's clock. */
  private reconnectedAt: Date | null = null;
  private disconnected = false;

  constructor(
    private readonly database: DataSource,
    private readonly queues: Queues,
    private readonly transactions: Transactions,
    private readonly faults: TicketFaults,
  ) {}

  async recover(): Promise<void> {
    try {
      if (this.disconnected)
        this.reconnectedAt = (await row<{ now: Date }>(this.database.manager, 'SELECT now()')).now;
      this.disconnected = false;
      await this.endDeadLeases();
      await this.recoverStranded();
      await this.cleanUpReplicas();
    } catch (error) {
      this.disconnected ||= isStoreOutage(error);
      throw error;
    }
  }

  /**
   * A replica is dead if its connections to both Postgres and Redis have closed. One that is frozen
   * or cut off keeps them open, and one that lives through an outage loses only one of them. Those
   * keep their lease until it runs out.
   */
  private async endDeadLeases(): Promise<void> {
    const db = this.database.manager;
    for (const replica of await disconnectedLeases(db))
      if (await this.queues.isDeserted(replica.channel)) await cutLeaseShort(db, replica);
  }

  /** Recovers each Ticket that holds a slot under a lease that has ended. */
  private async recoverStranded(): Promise<void> {
    const stranded = await rows<StrandedTicket>(
      this.database.manager,
      `SELECT t.id, t.epoch, coalesce(r.draining, false) AS draining, r.expires_at AS "expiresAt",
              greatest(pg_postmaster_start_time(), $1) AS "databaseUpSince"
       FROM tickets t LEFT JOIN replicas r USING (lease)
       WHERE t.slot = 'held' AND (r.expires_at > now()) IS NOT TRUE ORDER BY t.id`,
      [this.reconnectedAt],
    );
    for (const { id, epoch, draining, expiresAt, databaseUpSince } of stranded) {
      const planned = isPlannedLoss(expiresAt && { draining, expiresAt }, databaseUpSince);
      await this.faults.attempt(id, () =>
        this.transactions.run({ actor: 'engine', action: 'ticket.recover' }, async (tx) => {
          const state = await tx.lockTicket(id);
          if (state && holdsEpoch(state.ticket, epoch))
            await tx.save(recover(state, { planned }, tx.now));
        }),
      );
    }
  }

  /**
   * Deletes the rows of replicas that are long gone, and the interrupts queued for any that is not
   * live.
   */
  private async cleanUpReplicas(): Promise<void> {
    await this.database.query(
      `WITH gone AS (DELETE FROM replicas WHERE expires_at < now() - interval '1 hour')
       DELETE FROM effects WHERE kind = 'delivery' AND payload ? 'interrupts'
         AND replica NOT IN (SELECT name FROM replicas WHERE expires_at > now())`,
    );
  }
}
