import type { Settings } from '#contracts';
import { because, type Explained, type GateContext, type Thread } from '#domain';
import { scopeOf } from '#platforms';
import { askedByRouter, followersOf, unfinishedRun } from '#store';
import type { Transaction } from '../transactions/transaction.js';

export async function gateContextOf(tx: Transaction, thread: Thread): Promise<GateContext> {
  const [settings, tickets, asked, skip] = await Promise.all([
    tx.settings(),
    followersOf(tx.db, thread.id, { fully: true }),
    askedByRouter(tx.db, thread.id),
    thread.kind === 'schedule' ? whySkipped(tx, thread) : null,
  ]);
  return { ...newGateContext(settings, thread), tickets, asked, skip };
}

async function whySkipped(tx: Transaction, thread: Thread): Promise<Explained | null> {
  const run = await unfinishedRun(tx.db, thread);
  if (!run) return null;
  return run.ticketId
    ? because('gate.last-run-open', { ticket: run.ticketId })
    : because('gate.last-run-waits');
}

/** Returns the context of a Thread that has had no Ticket and no Eval. */
export function newGateContext(settings: Settings, thread: Thread): GateContext {
  return {
    tickets: [],
    asked: null,
    scopeOf: (name) => scopeOf(settings, thread, name),
    repository: thread.kind === 'chat' ? null : thread.repository,
  };
}
