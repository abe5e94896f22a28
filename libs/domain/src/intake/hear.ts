import type { Change } from '../change.js';
import { schedule } from '../effects/effect.js';
import { requestEval } from '../evals/eval.js';
import { deliver, owns, type DeliveryContext } from '../follow-ups/deliver.js';
import { endIfOver } from '../tickets/ending.js';
import { changesOf, refreshThread, subscriptionTo, type TicketState } from '../tickets/state.js';
import { bind } from '../pull-requests/bind.js';
import { admit } from './gate.js';
import type { Thread } from './thread.js';
import { unrouted, type Heard, type Trigger } from './trigger.js';

export interface Hearing {
  thread: Thread;
  /** The Triggers that are new, in the order they happened. None for a bare read of a pull request. */
  heard: Heard[];
  /** The open Tickets that follow the Thread, and the one that its branch is named after. */
  tickets: TicketState[];
  /** Set when the pull request may be bound: who opened it, and what its Thread already received. */
  binding: { openedBy: 'agent' | 'listed' | 'unlisted'; received: Trigger[] } | null;
}

/** Everything that follows from one event on a Thread that is listened to. */
export function hear(
  { thread, heard, tickets, binding }: Hearing,
  context: DeliveryContext,
): Change[] {
  const changes: Change[] = [{ type: 'thread', row: thread }];
  let states = tickets.map((state) => refreshThread(state, thread));
  if (binding) states = states.map((state) => bind(state, thread, binding, context));
  states = states.filter((state) => subscriptionTo(state, thread.id));

  for (const one of heard) {
    changes.push(...route(one, states, context.now));
    states = states.map((state) => deliver(state, one, context));
  }
  return [
    ...changes,
    ...states.flatMap((state) => changesOf(endIfOver(state, context.now), context.now)),
  ];
}

export function filter(thread: Thread, heard: Heard[], now: Date): Change[] {
  const reason = `${thread.repository} is not among the repositories that are listened to.`;
  return [
    { type: 'thread', row: thread },
    ...heard.map((one): Change => ({
      type: 'trigger',
      row: unrouted(one, 'filtered', reason, now),
    })),
  ];
}

/** A Trigger reaches every follower. Unless one of them then owns it, it meets the Gate too. */
function route(heard: Heard, followers: TicketState[], now: Date): Change[] {
  const ticketIds = followers.map(({ ticket }) => ticket.id);
  const delivered = `Delivered to Ticket ${ticketIds.join(', ')}`;
  const store = (fields: Partial<Trigger>): Change => ({
    type: 'trigger',
    row: { ...unrouted(heard, 'delivered', `${delivered}.`, now), ticketIds, ...fields },
  });

  if (followers.some((state) => owns(state, heard))) return [store({}), ...relay(heard)];

  const { strength, reason } = admit(heard);
  if (strength !== 'reject') {
    return [
      store({ strength, disposition: 'pending', reason: `${reason} It waits for the Router.` }),
      requestEval(heard.threadId),
    ];
  }
  return followers.length > 0
    ? [
        store({
          strength,
          reason: `${delivered} as a follow-up. It cannot ask for new work: ${reason}`,
        }),
      ]
    : [store({ strength, disposition: 'rejected', reason })];
}

/** An owned message may mean "stop", which is the Router's to judge. Remarks on a line do not. */
function relay({ id, threadId, kind, text }: Heard): Change[] {
  if (kind === 'inline-comment' || text.trim() === '') return [];
  return [
    schedule({
      kind: 'relay',
      key: id,
      group: threadId,
      replica: null,
      payload: { threadId, triggerId: id },
    }),
  ];
}
