import { putInput } from '../follow-ups/input.js';
import { phrases, type HostFailure } from '../messages/phrases.js';
import { freeSlot, wake, wakingInputs } from '../slots/slot.js';
import { endIfOver } from './ending.js';
import { addReport } from './report.js';
import { update, type TicketState } from './state.js';

export type TurnEnd =
  { failure: null; lastWords: string } | { failure: HostFailure; detail: string };

/** The Executor has nothing left running. Frees the slot, then wakes or ends the Ticket if due. */
export function endTurn(state: TicketState, end: TurnEnd, now: Date): TicketState {
  const reported =
    end.failure === null
      ? reportSilence(state, end.lastWords, now)
      : fail(state, end.failure, end.detail, now);
  return endIfOver(wake(freeSlot(update(reported, { recoveries: 0 }), now), now), now);
}

/** Whether the Executor has already said, in this turn, how the turn ends. */
export function hasConcluded({ ticket: { report, epoch } }: TicketState): boolean {
  return report?.epoch === epoch && report.status !== 'progress';
}

function reportSilence(state: TicketState, lastWords: string, now: Date): TicketState {
  const standing = state.ticket.report?.status;
  if (hasConcluded(state) || standing === 'ready' || standing === 'blocked') return state;
  const summary = lastWords.trim() || 'The turn ended without a Report.';
  return addReport(state, { author: 'host', status: 'waiting', summary, question: null }, now);
}

/** What the failed turn was started for stays to be read, but must not start it again for ever. */
function fail(state: TicketState, failure: HostFailure, detail: string, now: Date): TicketState {
  const excused = wakingInputs(state)
    .filter(({ number }) => number <= state.ticket.inputsAtGrant)
    .reduce((next, input) => putInput(next, { ...input, wakes: false }, now), state);
  const cause = phrases(state.ticket.language).failures[failure];
  const summary = detail ? `${cause}\n\n${asCode(detail)}` : cause;
  return addReport(excused, { author: 'host', status: 'failed', summary, question: null }, now);
}

/** Indented, because unlike a fence that cannot be closed from within. */
function asCode(text: string): string {
  return text.trim().replace(/^/gm, '    ');
}
