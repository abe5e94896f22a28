import type { Heard } from '../intake/trigger.js';
import { notifyRouter } from '../messages/announce.js';
import { say } from '../messages/message.js';
import { phrases } from '../messages/phrases.js';
import { decidingPullRequests } from '../pull-requests/pull-request.js';
import { revoke } from '../slots/slot.js';
import { reviseAssignment, update, type TicketState } from './state.js';
import type { Outcome } from './ticket.js';

/** Ends the Ticket if its work is over. While anything runs or is unread, it is asked again later. */
export function endIfOver(state: TicketState, now: Date): TicketState {
  const { outcome, slot, overBudget } = state.ticket;
  const owesAnswer = !overBudget && state.unanswered.some(({ wakes }) => wakes);
  if (outcome || slot !== 'none' || owesAnswer) return state;
  const due = outcomeOf(state);
  return due ? end(state, due, now) : state;
}

/** A person's stop waits for nothing. One that was asked for in a message gets a word in answer. */
export function stop(state: TicketState, request: Heard | null, now: Date): TicketState {
  const revoked = revoke(state, now);
  const text = phrases(state.ticket.language).stopped;
  return end(
    request ? say(revoked, { kind: 'answer', to: request, text }, now) : revoked,
    'stopped',
    now,
  );
}

function outcomeOf(state: TicketState): Outcome | null {
  const status = state.ticket.report?.status;
  const pullRequests = decidingPullRequests(state);
  const last = pullRequests
    .toSorted((one, other) => (one.closedAt ?? '').localeCompare(other.closedAt ?? ''))
    .at(-1);

  if (last && pullRequests.every((pullRequest) => pullRequest.state !== 'open'))
    return last.state === 'merged' ? 'merged' : 'closed';
  if (status === 'dropped') return 'dropped';
  return status === 'ready' && !last ? 'completed' : null;
}

function end(state: TicketState, outcome: Outcome, now: Date): TicketState {
  const ended = reviseAssignment(update(state, { outcome, endedAt: now, question: null }), {
    endedAt: now,
    endReason: outcome,
  });
  return notifyRouter(ended, `end ${state.assignment.number}`, `ended: ${outcome}.`);
}
