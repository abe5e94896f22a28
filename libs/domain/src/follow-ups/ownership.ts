import { refuse, type Answer } from '../answer.js';
import { schedule } from '../effects/effect.js';
import { requestEval } from '../evals/eval.js';
import { isMessage, saysNothing } from '../intake/trigger.js';
import { clearOwed, oweReply } from '../messages/owed-replies.js';
import { isForAnotherKind } from '../reviews/request.js';
import { record, subscriptionTo } from '../tickets/state.js';
import type { Change } from '../types/change.js';
import type { Ownership } from '../types/input.js';
import type { Policy } from '../types/policy.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Ticket } from '../types/ticket.js';
import type { IncomingTrigger, Trigger } from '../types/trigger.js';
import { isNotForAgent, trustOf } from './trust.js';

/** An owner in one of these states has given a message up, which may send it to the Gate. */
export const GIVEN_UP: readonly Ownership['state'][] = ['handed-back', 'released'];

/**
 * A Ticket owns a person's message on a Thread that it follows fully. An owned message skips the
 * Gate.
 */
export function owns(state: TicketState, trigger: IncomingTrigger, policy: Policy): boolean {
  return (
    subscriptionTo(state, trigger.threadId)?.contextOnly === false &&
    mayOwn(state.ticket, trigger, policy)
  );
}

/** Says whether the Ticket would own the Trigger, given that it follows the Thread fully. */
export function mayOwn(ticket: Ticket, trigger: IncomingTrigger, policy: Policy): boolean {
  return (
    trustOf(ticket, trigger, policy) === 'person' &&
    isMessage(trigger) &&
    !isForAnotherKind(ticket, trigger)
  );
}

/** Records that the Ticket owns a Trigger, if the Trigger lists it as an owner. */
export function own(state: TicketState, trigger: Trigger): TicketState {
  const { id: triggerId, threadId, ownerIds } = trigger;
  const ticketId = state.ticket.id;
  if (!ownerIds.includes(ticketId)) return state;
  const [shared, notForAgent] = [ownerIds.length > 1, isNotForAgent(trigger)];
  const owning = put(state, {
    ticketId,
    triggerId,
    threadId,
    shared,
    state: notForAgent ? 'passed' : 'open',
  });
  if (trigger.addressed) return oweReply(owning, trigger, shared ? 'shared' : 'addressed');
  const asksNothing = notForAgent || saysNothing(trigger) || trigger.detail.verdict === 'approved';
  return shared || asksNothing ? owning : oweReply(owning, trigger, 'remark');
}

/** Asks the Router whether an owned message means "stop". Inline comments are not relayed. */
export function relay(trigger: Trigger): Change[] {
  const { id, threadId, kind, text, ownerIds } = trigger;
  if (
    ownerIds.length === 0 ||
    kind === 'inline-comment' ||
    text.trim() === '' ||
    isNotForAgent(trigger)
  )
    return [];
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

export function handBack(
  state: TicketState,
  ownership: Ownership | null,
): Answer<{ state: TicketState }> {
  if (!ownership)
    return refuse(
      "That is not a person's follow-up that this Ticket owns, so there is nothing to hand back.",
    );
  return {
    ok: true,
    state:
      ownership.state === 'handed-back' ? state : closeOwnership(state, ownership, 'handed-back'),
  };
}

/** Closes the open ownerships that match. */
export function closeOwnerships(
  state: TicketState,
  as: 'replied' | 'passed' | 'released',
  matches: (ownership: Ownership) => boolean,
): TicketState {
  return state.owned
    .filter(matches)
    .reduce((next, ownership) => closeOwnership(next, ownership, as), state);
}

/**
 * Returns the Trigger without owners if one owner gave it up and no other is handling it. Otherwise
 * it returns null.
 */
export function disown(trigger: Trigger, ownerships: Ownership[]): Trigger | null {
  const current = ownerships.filter(
    ({ triggerId, ticketId }) => triggerId === trigger.id && trigger.ownerIds.includes(ticketId),
  );
  const ownersIn = (...states: Ownership['state'][]): number[] =>
    current.filter(({ state }) => states.includes(state)).map(({ ticketId }) => ticketId);
  if (ownersIn('open', 'replied').length > 0 || ownersIn(...GIVEN_UP).length === 0) return null;
  return {
    ...trigger,
    ownerIds: [],
    decision: null,
    handedBackBy: [...trigger.handedBackBy, ...ownersIn('handed-back')],
  };
}

/**
 * The Gate needs the Thread's lock, which must be taken before a Ticket's. So this requests an
 * Eval, which applies the Gate later.
 */
function closeOwnership(
  state: TicketState,
  ownership: Ownership,
  as: Ownership['state'],
): TicketState {
  const givenUp = GIVEN_UP.includes(as);
  const withOwed = clearOwed(
    state,
    ({ kind, triggerId }) => givenUp && kind !== 'request' && triggerId === ownership.triggerId,
  );
  const settled = put(withOwed, { ...ownership, state: as });
  const mayBeLast = givenUp || (as === 'passed' && ownership.shared);
  return mayBeLast ? record(settled, requestEval(ownership.threadId)) : settled;
}

function put(state: TicketState, ownership: Ownership): TicketState {
  const others = state.owned.filter(({ triggerId }) => triggerId !== ownership.triggerId);
  return record(
    { ...state, owned: ownership.state === 'open' ? [...others, ownership] : others },
    { type: 'ownership', row: ownership },
  );
}
