import type { RequesterLoad, Sender } from '#domain';
import { OPERATOR } from '#platforms';
import { lockRequesters, requesterLoads } from '#store';
import type { Transaction } from '../transactions/transaction.js';

/** Call this before reading the loads of those who may be given a Ticket, and before locking one. */
export async function lockLoads(tx: Transaction, senders: Sender[]): Promise<void> {
  await lockRequesters(tx.db, await limited(tx, senders));
}

export async function loadsOf(tx: Transaction, senders: Sender[]): Promise<RequesterLoad[]> {
  return requesterLoads(tx.db, await limited(tx, senders));
}

/** The admin API has no limit: all its callers share one identity, and any of them could lift it. */
async function limited(tx: Transaction, senders: Sender[]): Promise<string[]> {
  if (senders.length === 0 || (await tx.settings()).execution.perPerson.openTickets === null)
    return [];
  return [...new Set(senders.map(({ id }) => id))].filter((id) => id !== OPERATOR.id);
}
