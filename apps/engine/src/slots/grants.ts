import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { grant, planGrants } from '#domain';
import { Logger } from '#service';
import { currentPause, firstWaiters, liveHosts } from '#store';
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
      const { execution } = await tx.settings();
      const most = hosts.reduce((sum, { slots }) => sum + slots, 1);
      const waiters = await firstWaiters(tx.db, execution, most);
      if (waiters.length === 0 || (await currentPause(tx.db))) return;

      const grants = planGrants(hosts, waiters, execution.maxSlots);
      for (const state of await tx.lockTickets(grants.map(({ ticketId }) => ticketId))) {
        const host = grants.find(({ ticketId }) => ticketId === state.ticket.id)?.host;
        if (host && state.ticket.slot === 'awaited') await tx.save(grant(state, host, tx.now));
      }
    });
  }
}
