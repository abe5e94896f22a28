import {
  isOfLessons,
  isTimeToLearn,
  learnFrom,
  offerLessons,
  type IncomingTrigger,
  type Thread,
} from '#domain';
import { TABLES, unlearntRemarks } from '#store';
import type { Transaction } from '../transactions/transaction.js';
import { takesLessons } from './notebook.js';

/** Acts on a pull request that holds lessons, or whose review may teach some. Its Triggers must be stored. */
export async function watchForLessons(
  tx: Transaction,
  { before, thread }: Record<'before' | 'thread', Thread>,
  arrived: IncomingTrigger[],
): Promise<void> {
  if (isOfLessons(thread)) return tx.apply([offerLessons(thread.repository)]);
  if (!isTimeToLearn({ before, thread }, arrived)) return;
  const opener = await tx.db.findOneBy(TABLES.subscription, { threadId: thread.id, tie: 'opened' });
  if (!opener || !(await takesLessons(tx, thread.repository))) return;
  if ((await unlearntRemarks(tx.db, thread)).length > 0)
    await tx.apply([learnFrom(thread.id, opener.ticketId)]);
}
