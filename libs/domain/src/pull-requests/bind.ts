import { deliver, whyWithheld } from '../follow-ups/deliver.js';
import { own, owns } from '../follow-ups/ownership.js';
import { trustOf } from '../follow-ups/trust.js';
import { sameRepository } from '../intake/thread.js';
import { relink } from '../links/section.js';
import { because } from '../reasons/reason.js';
import { record, subscribe, subscriptionTo } from '../tickets/state.js';
import type { Context } from '../types/policy.js';
import type { Thread } from '../types/thread.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Trigger } from '../types/trigger.js';

/** Says who opened a pull request, and the Triggers that its Thread has already received. */
export interface Binding {
  openedBy: 'agent' | 'listed' | 'unlisted';
  received: Trigger[];
}

/** Returns the short name of the Ticket that a pull request could belong to. */
export function claimedShortName({ pullRequest }: Thread): string | null {
  return pullRequest && !pullRequest.fromFork
    ? (pullRequest.headBranch.split('/').at(-1) ?? null)
    : null;
}

/** Ties a pull request to the Ticket that its branch is named after, and replays what it missed. */
export function bind(
  state: TicketState,
  thread: Thread,
  { openedBy, received }: Binding,
  context: Context,
): TicketState {
  const { ticket } = state;
  const author = thread.pullRequest?.author;
  const byPerson =
    author &&
    trustOf(ticket, { sender: author, listed: openedBy === 'listed' }, context.policy) === 'person';
  const belongs =
    claimedShortName(thread) === ticket.shortName &&
    sameRepository(thread.repository, ticket.repository) &&
    (openedBy === 'agent' || byPerson);
  if (
    !belongs ||
    subscriptionTo(state, thread.id)?.tie === 'opened' ||
    ticket.unfollowed.includes(thread.id)
  )
    return state;

  return received
    .filter(
      ({ ticketIds, disposition, detail }) =>
        !ticketIds.includes(ticket.id) && disposition !== 'filtered' && !detail.erased,
    )
    .reduce(
      (next, trigger) => replay(next, trigger, context),
      record(subscribe(state, thread, { tie: 'opened' }, context.now), ...relink(ticket)),
    );
}

function replay(state: TicketState, trigger: Trigger, context: Context): TicketState {
  if (whyWithheld(state, trigger, context.policy) !== null) return state;
  const { id } = state.ticket;
  const unclaimed =
    trigger.disposition === 'rejected' || (trigger.awaitsEval && trigger.evalId === null);
  const owned = unclaimed && owns(state, trigger, context.policy);

  const row: Trigger = {
    ...trigger,
    ticketIds: [...trigger.ticketIds, id],
    ...(owned && { ownerIds: [id], awaitsEval: false }),
    ...((owned || trigger.disposition === 'rejected') && {
      disposition: 'delivered',
      ...because('trigger.delivered-late', { ticket: id }),
    }),
  };
  return own(deliver(record(state, { type: 'trigger', row }), trigger, context), row);
}
