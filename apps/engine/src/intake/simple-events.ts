import { Injectable } from '@nestjs/common';
import { filterEvent, applyEvent, updateThread, type Change } from '#domain';
import type { ThreadSnapshot, ThreadEvents } from '#platforms';
import { Batches, rows, settleEvents, triggersById, type StoredEvent } from '#store';
import type { Transaction } from '../transactions/transaction.js';
import { Transactions } from '../transactions/transactions.js';
import { newGateContext } from './gate-context.js';

const MAX_BATCH_SIZE = 100;

interface Candidate extends ThreadEvents {
  event: StoredEvent;
  listened: boolean;
  /** These are the ids of its Triggers, and of those in its preview. */
  ids: string[];
}

/**
 * Settles many events in one transaction. It takes only simple events, which most are. A simple
 * event is new, refers to no other Trigger, and is on a Thread that has never had a Ticket or an
 * Eval.
 */
@Injectable()
export class SimpleEvents {
  /** Each Source has its own batches, because the audit log names the Source as the actor. */
  private readonly batches = new Map<string, Batches<Candidate, boolean>>();

  constructor(private readonly transactions: Transactions) {}

  /** Returns false if the event is not simple, and so needs a transaction of its own. */
  settle(
    event: StoredEvent,
    { thread, triggers, openedBy }: ThreadSnapshot,
    { listened, preview }: { listened: boolean; preview: ThreadEvents | null },
  ): Promise<boolean> {
    const refers = triggers.some(({ detail }) => detail.amends ?? detail.withdraws);
    if (event.urgent || openedBy || refers || thread.kind === 'schedule')
      return Promise.resolve(false);
    const ids = [...triggers, ...(preview?.triggers ?? [])].map(({ id }) => id);
    return this.batchesOf(event.source).add({ event, thread, triggers, listened, ids });
  }

  private batchesOf(actor: string): Batches<Candidate, boolean> {
    const batches =
      this.batches.get(actor) ??
      new Batches(MAX_BATCH_SIZE, (candidates: Candidate[]) =>
        this.transactions.run({ actor, action: 'event' }, (tx) => settleAll(tx, candidates)),
      );
    this.batches.set(actor, batches);
    return batches;
  }
}

async function settleAll(tx: Transaction, candidates: Candidate[]): Promise<boolean[]> {
  // The events are locked first, so that a duplicate job that fails meanwhile leaves no placeholder
  // behind.
  const [, threads] = await Promise.all([
    rows(tx.db, `SELECT FROM events WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, [
      candidates.map(({ event }) => event.id),
    ]),
    tx.ensureThreads(candidates.map(({ thread }) => thread)),
  ]);
  const [involved, stored, settings, context] = await Promise.all([
    rows<{ id: string }>(
      tx.db,
      `SELECT id FROM unnest($1::text[]) seen (id)
       WHERE (SELECT true FROM subscriptions WHERE thread_id = seen.id LIMIT 1)
          OR (SELECT true FROM evals WHERE thread_id = seen.id LIMIT 1)`,
      [[...threads.keys()]],
    ),
    triggersById(
      tx.db,
      candidates.flatMap(({ ids }) => ids),
    ),
    tx.settings(),
    tx.context(),
  ]);
  for (const { id } of involved) threads.delete(id);
  const known = new Set(stored.map(({ id }) => id));

  const changes: Change[] = [];
  const taken = candidates.map(({ thread: seen, triggers, listened, ids }) => {
    const locked = threads.get(seen.id);
    if (!locked || ids.some((id) => known.has(id))) return false;
    for (const id of ids) known.add(id);
    const thread = updateThread(locked, seen);
    threads.set(thread.id, thread);
    const gateContext = newGateContext(settings, thread);
    changes.push(
      ...(listened
        ? applyEvent({ thread, triggers, tickets: [], binding: null, gateContext }, context)
        : filterEvent(thread, triggers, tx.now)),
    );
    return true;
  });
  const settled = candidates.flatMap(({ event }, index) => (taken[index] ? event.id : []));
  await Promise.all([tx.apply(changes), settleEvents(tx.db, settled)]);
  return taken;
}
