import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { grant, planGrants } from '#domain';
import { Logger } from '#service';
import { currentPause, firstWaiters, liveReplicas, noteServed } from '#store';
import { Repeater } from '#timers';
import { TicketFaults } from '../tickets/ticket-faults.js';
import type { Transaction } from '../transactions/transaction.js';
import { Transactions } from '../transactions/transactions.js';

export async function lockSlots(tx: Transaction): Promise<void> {
  await tx.db.query(`SELECT pg_advisory_xact_lock(hashtext('superagent.slots'))`);
}

interface Progress {
  skipped: number[];
  /** If the transaction fails now, this Ticket is the cause. */
  granting: number | null;
}

/** Hands out slots, in a transaction of its own, whenever one may have become free or wanted. */
@Injectable()
export class Grants implements BeforeApplicationShutdown {
  private readonly rounds: Repeater;

  constructor(
    private readonly transactions: Transactions,
    private readonly faults: TicketFaults,
    log: Logger,
  ) {
    this.rounds = new Repeater(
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

  /** A Ticket whose grant fails is skipped, so that it does not block the queue. */
  private async round(skipped: number[] = []): Promise<void> {
    const progress: Progress = { skipped, granting: null };
    let granted: number[];
    try {
      granted = await this.transactions.run({ actor: 'engine', action: 'slots.grant' }, (tx) =>
        this.grantAll(tx, progress),
      );
    } catch (error) {
      if (progress.granting === null) throw error;
      await this.faults.failed(progress.granting, error);
      return this.round([...skipped, progress.granting]);
    }
    for (const id of granted) await this.faults.succeeded(id);
  }

  private async grantAll(tx: Transaction, progress: Progress): Promise<number[]> {
    progress.granting = null;
    // Only this transaction takes slots. Others may free some meanwhile, so it can never grant too
    // many.
    await lockSlots(tx);
    const [replicas, { execution }, pause] = await Promise.all([
      liveReplicas(tx.db),
      tx.settings(),
      currentPause(tx.db),
    ]);
    const limit = replicas.reduce((sum, { slots }) => sum + slots, 1 + progress.skipped.length);
    const waiters = (await firstWaiters(tx.db, execution, limit)).filter(
      ({ id }) => !progress.skipped.includes(id),
    );
    if (waiters.length === 0 || pause) return [];

    // Tickets are always locked in the order of their ids.
    const grants = planGrants(replicas, waiters, execution.maxSlots).toSorted(
      (one, other) => one.ticketId - other.ticketId,
    );
    const served: string[] = [];
    for (const { ticketId, host } of grants) {
      progress.granting = ticketId;
      const state = await tx.lockTicket(ticketId);
      if (state?.ticket.slot !== 'awaited') continue;
      await tx.save(grant(state, host, tx.now));
      served.push(state.ticket.mandate.requester.id);
    }
    progress.granting = null;
    await noteServed(tx.db, served);
    return grants.map(({ ticketId }) => ticketId);
  }
}
