import { isBarred } from '../requesters/barred.js';
import type { Trust } from '../types/input.js';
import type { Policy } from '../types/policy.js';
import type { Ticket } from '../types/ticket.js';
import type { IncomingTrigger } from '../types/trigger.js';

export function trustOf(
  ticket: Ticket,
  trigger: Pick<IncomingTrigger, 'sender' | 'listed'> &
    Partial<Pick<IncomingTrigger, 'detail' | 'threadId'>>,
  { outsiders }: Pick<Policy, 'outsiders'>,
): Trust {
  const { sender, listed } = trigger;
  const barred = isBarred(trigger, ticket.repository) || isInOtherRepository(ticket, trigger);
  if (sender.kind === 'bot') return listed && !barred ? 'listed-bot' : 'bot';
  if (sender.id === ticket.mandate.requester.id) return 'person';
  return !barred && (listed || outsiders === 'full') ? 'person' : 'outsider';
}

/**
 * A linked Ticket may have been asked for in another repository. Being listed there says nothing of
 * the Ticket's own, where only the requester's rights were checked.
 */
export function isInOtherRepository(
  { mandate, threadId }: Ticket,
  trigger: Partial<Pick<IncomingTrigger, 'threadId'>>,
): boolean {
  return mandate.askedIn !== undefined && trigger.threadId === threadId;
}

/**
 * A message is not for the agent if it mentions only other people, or is the description that opens
 * a pull request.
 */
export function isNotForAgent({ kind, addressed, mentionsOthers }: IncomingTrigger): boolean {
  return !addressed && (mentionsOthers || kind === 'opened');
}
