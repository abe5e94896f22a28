import { schedule } from '../effects/effect.js';
import { isWithdrawn } from '../intake/withdraw.js';
import type { Change } from '../types/change.js';
import type { Lesson } from '../types/lesson.js';
import type { Thread } from '../types/thread.js';
import type { IncomingTrigger, Trigger } from '../types/trigger.js';
import { mayTeach } from './teach.js';

/** A review is read at the merge, and again if more of it arrives afterwards. Thanks are not. */
export function isTimeToLearn(
  { before, thread }: Record<'before' | 'thread', Thread>,
  arrived: IncomingTrigger[],
): boolean {
  const isReview = ({ kind, detail }: IncomingTrigger): boolean =>
    kind === 'review' || detail.code !== undefined;
  return (
    thread.pullRequest?.state === 'merged' &&
    (before.pullRequest?.state !== 'merged' || arrived.some(isReview))
  );
}

/** Returns the messages on a pull request that could teach something, and have not yet. */
export function remarksToLearnFrom(
  thread: Thread,
  triggers: Trigger[],
  known: Lesson[],
): Trigger[] {
  const withdrawnIds = triggers.flatMap(({ detail }) => detail.withdraws ?? []);
  return triggers.filter(
    (trigger) =>
      trigger.kind !== 'opened' &&
      mayTeach(trigger, thread.repository) &&
      !isWithdrawn(trigger, withdrawnIds) &&
      !known.some(({ triggerId }) => triggerId === trigger.id),
  );
}

export function learnFrom(threadId: string, ticketId: number): Change {
  const payload = { ticketId, threadId };
  return schedule({ kind: 'learn', key: threadId, group: threadId, replica: null, payload });
}
