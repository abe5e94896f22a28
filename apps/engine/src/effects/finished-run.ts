import { changesOf, update, type Effect } from '#domain';
import { lockLessons, select, TABLES } from '#store';
import type { Transaction } from '../transactions/transaction.js';

export const UNCLAIMED = { claim: null, claimExpiresAt: null };

interface Run {
  effectId: string;
  claim: string;
}

/**
 * Locks the Effect of a finished run, after locking its Thread or Ticket. Returns null if the
 * Effect has since been cancelled or claimed by another worker. For a delivery, it also records the
 * result on the Ticket.
 */
export async function lockFinishedRun(
  tx: Transaction,
  { effectId: id, claim }: Run,
  { failed }: { failed: boolean },
): Promise<Effect | null> {
  const claimed = 'WHERE id = $1 AND claim = $2';
  const [seen] = await select(tx.db, TABLES.effect, claimed, [id, claim]);
  if (seen?.kind === 'assessment') await tx.lockThread(seen.payload.threadId);
  if (seen?.kind === 'lessons') await lockLessons(tx.db, seen.payload.repository);
  const state =
    seen?.kind === 'delivery' && !seen.payload.interrupts
      ? await tx.lockTicket(seen.payload.ticketId)
      : null;

  const [effect] = await select(tx.db, TABLES.effect, `${claimed} FOR NO KEY UPDATE`, [id, claim]);
  if (!effect) return null;
  if (state?.ticket.slot === 'held' && state.ticket.deliveryFailed !== failed) {
    await tx.apply(changesOf(update(state, { deliveryFailed: failed }), tx.now));
  }
  tx.committed.groups.push(effect);
  return effect;
}
