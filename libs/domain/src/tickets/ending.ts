import { settleOwned } from '../follow-ups/ownership.js';
import type { Heard } from '../intake/trigger.js';
import { announceEnd, notifyRouter } from '../messages/announce.js';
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

  const regained = formerOutcome(state);
  if (regained) return end(state, regained, now);
  const due = outcomeOf(state);
  return due ? end(announceEnd(state, due, now), due, now) : state;
}

/** A person's stop waits for nothing. One that was asked for in a message gets a word in answer. */
export function stop(state: TicketState, request: Heard | null, now: Date): TicketState {
  const { language, resumed } = state.ticket;
  const revoked = settleOwned(
    revoke(state, now),
    'replied',
    ({ triggerId }) => triggerId === request?.id,
  );
  const answered = request
    ? say(revoked, { kind: 'answer', to: request, text: phrases(language).stopped }, now)
    : revoked;
  return end(answered, resumed?.outcome ?? 'stopped', now);
}

/** A resume that has pushed nothing and waits for nothing leaves the Ticket as it found it. */
function formerOutcome({ ticket: { resumed, report, question } }: TicketState): Outcome | null {
  const over = !question && (!report || report.status === 'ready' || report.status === 'dropped');
  return resumed && over ? resumed.outcome : null;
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
  const released = settleOwned(state, 'released', () => true);
  const ended = reviseAssignment(
    update(released, { outcome, endedAt: now, question: null, resumed: null }),
    { endedAt: now, endReason: outcome },
  );
  return notifyRouter(ended, `end ${state.assignment.number}`, `ended: ${outcome}.`);
}
