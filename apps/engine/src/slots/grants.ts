import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { grant, planGrants, type Waiter } from '#domain';
import { Logger } from '#service';
import { currentPause, liveHosts, rows } from '#store';
import { Coalesced } from '../dispatch/coalesced.js';
import type { Transaction } from '../transactions/transaction.js';
import { Transactions } from '../transactions/transactions.js';

export async function lockSlots(tx: Transaction): Promise<void> {
  await tx.db.query(`SELECT pg_advisory_xact_lock(hashtext('superagent.slots'))`);
}

/** Hands out slots, in a transaction of its own, whenever one may have become free or wanted. */
@Injectable()
export class Grants implements BeforeApplicationShutdown {
  private readonly rounds: Coalesced;

  constructor(
    private readonly transactions: Transactions,
    log: Logger,
  ) {
    this.rounds = new Coalesced(
      () => this.round(),
      (error) => log.warn({ error }, 'Slots could not be granted'),
    );
    transactions.onCommit(({ slotsChanged }) => {
      if (slotsChanged) this.request();
    });
  }

  request(): void {
    this.rounds.request();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.rounds.stop();
  }

  private round(): Promise<void> {
    return this.transactions.run({ actor: 'engine', action: 'slots.grant' }, async (tx) => {
      // Only this transaction takes slots, so under the lock the counts can only be too cautious.
      await lockSlots(tx);
      const hosts = await liveHosts(tx.db);
      const waiters = await rows<Waiter>(
        tx.db,
        `SELECT id, replica, slot_priority AS "slotPriority", slot_since AS "slotSince" FROM tickets
         WHERE slot = 'awaited' ORDER BY slot_priority = 'person' DESC, slot_since, id LIMIT $1`,
        [hosts.reduce((sum, { slots }) => sum + slots, 1)],
      );
      if (waiters.length === 0 || (await currentPause(tx.db))) return;

      const grants = planGrants(hosts, waiters, (await tx.settings()).execution.maxSlots);
      for (const state of await tx.lockTickets(grants.map(({ ticketId }) => ticketId))) {
        const host = grants.find(({ ticketId }) => ticketId === state.ticket.id)?.host;
        if (host && state.ticket.slot === 'awaited') await tx.save(grant(state, host, tx.now));
      }
    });
  }
}
