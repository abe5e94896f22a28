import { deliver, owns, trustOf, type DeliveryContext } from '../follow-ups/deliver.js';
import type { Hearing } from '../intake/hear.js';
import { sameRepository, type Thread } from '../intake/thread.js';
import type { Trigger } from '../intake/trigger.js';
import { record, subscribe, subscriptionTo, type TicketState } from '../tickets/state.js';

/** The short name of the Ticket that a pull request could belong to. */
export function claimedShortName({ pullRequest }: Thread): string | null {
  return pullRequest && !pullRequest.fromFork
    ? (pullRequest.headBranch.split('/').at(-1) ?? null)
    : null;
}

/** Ties a pull request to the Ticket that its branch is named after, and replays what it missed. */
export function bind(
  state: TicketState,
  thread: Thread,
  { openedBy, received }: NonNullable<Hearing['binding']>,
  context: DeliveryContext,
): TicketState {
  const { ticket } = state;
  const author = thread.pullRequest?.author;
  const byPerson =
    author && trustOf(ticket, { sender: author, listed: openedBy === 'listed' }) === 'person';
  const belongs =
    claimedShortName(thread) === ticket.shortName &&
    sameRepository(thread.repository, ticket.repository) &&
    (openedBy === 'agent' || byPerson);
  if (!belongs || subscriptionTo(state, thread.id)?.tie === 'opened') return state;

  return received
    .filter((trigger) => !trigger.ticketIds.includes(ticket.id))
    .reduce(
      (next, trigger) => replay(next, trigger, context),
      subscribe(state, thread, 'opened', context.now),
    );
}

function replay(state: TicketState, trigger: Trigger, context: DeliveryContext): TicketState {
  const { id } = state.ticket;
  const awaitsEval = trigger.disposition === 'pending' && trigger.evalId === null;
  const outranked = trigger.disposition === 'rejected' || (awaitsEval && owns(state, trigger));
  const row: Trigger = {
    ...trigger,
    ticketIds: [...trigger.ticketIds, id],
    ...(outranked && {
      disposition: 'delivered',
      reason: `Delivered to Ticket ${id} once its pull request was known.`,
    }),
  };
  return deliver(record(state, { type: 'trigger', row }), trigger, context);
}
