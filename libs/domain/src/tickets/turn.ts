import { addNote, putInput } from '../follow-ups/input.js';
import { closeOwnerships } from '../follow-ups/ownership.js';
import { repliesDue, clearOwed, isRequired } from '../messages/owed-replies.js';
import { phrases, type HostFailure } from '../messages/phrases.js';
import { wakeIfGreenMeanwhile } from '../pull-requests/ci.js';
import { decidingPullRequests } from '../pull-requests/pull-request.js';
import { freeSlot, wake, wakingInputs } from '../slots/slot.js';
import type { OwedReply } from '../types/message.js';
import type { Question } from '../types/report.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Ticket } from '../types/ticket.js';
import type { Measure } from '../types/budget.js';
import { endIfOver } from './ending.js';
import { addReport } from './report.js';
import { update } from './state.js';

export type TurnEnd =
  | { how: 'finished'; lastWords: string }
  /** Operators see the `detail`. Other people see only what is `shown` of it. */
  | { how: 'failed'; failure: HostFailure; detail: string; shown?: string }
  /** Its background work outlasted the limit: these commands were killed, and these subagents go on. */
  | { how: 'timed-out'; killed: string[]; living: string[] }
  | { how: 'over-budget'; measure: Measure }
  /** A hard pause cancelled the turn. */
  | { how: 'paused' }
  /** The replica's disk is nearly full, so the turn could not start or go on. */
  | { how: 'no-space' };

/** The Executor has nothing left running. Frees the slot, then wakes or ends the Ticket if due. */
export function endTurn(state: TicketState, end: TurnEnd, now: Date, graceMs = 0): TicketState {
  const freed = freeSlot(update(reportEnd(state, end, now), { recoveries: 0 }), now);
  if (end.how === 'paused' && !hasConcluded(state.ticket))
    return update(addNote(freed, 'unpause', now), { slotSince: state.ticket.createdAt });
  if (end.how === 'no-space' && (!hasConcluded(state.ticket) || whatTurnOwes(state))) {
    const waiting =
      wakingInputs(freed).length > 0 ? wake(freed, now) : addNote(freed, 'space', now);
    return update(waiting, { slotSince: state.ticket.createdAt });
  }
  const settled =
    end.how === 'failed' || end.how === 'over-budget' ? freed : closeReadMessages(freed);
  const woken = wake(wakeIfGreenMeanwhile(settled, now), now);
  return endIfOver(watchOwedReplies(woken, now, graceMs), now);
}

/**
 * Closes the messages that were read and need no reply. One that addressed several Tickets is
 * released instead, so the Router answers if no owner does.
 */
function closeReadMessages(state: TicketState): TicketState {
  const unread = state.unanswered.flatMap(({ triggerIds, text }) => [...triggerIds, text]);
  const due = repliesDue(state);
  const kindOf = (id: string): OwedReply['kind'] | undefined =>
    state.ticket.debts.find(({ triggerId }) => triggerId === id)?.kind;
  const isRead = ({ triggerId }: { triggerId: string }): boolean => !unread.includes(triggerId);

  const released = closeOwnerships(
    state,
    'released',
    (one) => isRead(one) && kindOf(one.triggerId) === 'shared',
  );
  const passed = closeOwnerships(
    released,
    'passed',
    (one) => isRead(one) && !isRequired({ kind: kindOf(one.triggerId) ?? 'remark' }),
  );
  return clearOwed(passed, (owed) => due.includes(owed) && !isRequired(owed));
}

/**
 * A Ticket that still owes a reply is woken once after the grace period. If it still owes one after
 * that, it fails.
 */
function watchOwedReplies(state: TicketState, now: Date, graceMs: number): TicketState {
  const { slot, grace } = state.ticket;
  if (requiredReplies(state).length === 0) return update(state, { grace: null });
  if (slot !== 'none' || grace?.until) return state;
  if (grace) return fail(update(state, { grace: null }), { failure: 'no-report', detail: '' }, now);
  return update(state, { grace: { until: new Date(now.getTime() + graceMs).toISOString() } });
}

export function wakeIfOverdue(state: TicketState, now: Date): TicketState {
  const { grace, slot } = state.ticket;
  if (!grace?.until || new Date(grace.until) > now) return state;
  // If a turn is under way, the owed replies are checked again when it ends.
  if (slot !== 'none' || requiredReplies(state).length === 0) return update(state, { grace: null });
  return addNote(update(state, { grace: { until: null } }), 'overdue', now);
}

/**
 * Returns the replies that must be given. A requester who closed the issue, or whose pull request
 * has ended, already knows the outcome.
 */
function requiredReplies(state: TicketState): OwedReply[] {
  const pullRequests = decidingPullRequests(state);
  const isOver = pullRequests.length > 0 && pullRequests.every((one) => one.state !== 'open');
  const hasSeenEnd = isOver || state.ticket.withdrawn || state.ticket.report?.status === 'dropped';
  return repliesDue(state).filter(
    (owed) => isRequired(owed) && !(owed.kind === 'request' && hasSeenEnd),
  );
}

/** Returns what the turn still owes people, or null if it may end. */
export function whatTurnOwes(state: TicketState): { replies: string[] } | 'report' | null {
  const { ticket } = state;
  const debts = requiredReplies(state);
  // CI can wake a Ticket that has a pull request, so such a Ticket may wait a while before it
  // replies.
  const mayWait =
    hasConcluded(ticket) &&
    ticket.report?.status === 'waiting' &&
    ticket.grace?.until !== null &&
    decidingPullRequests(state).some((pullRequest) => pullRequest.state === 'open');
  const urgent = debts.filter(({ kind }) => !mayWait || kind === 'addressed');
  if (owesReport(ticket) || urgent.some(({ kind }) => kind === 'request')) return 'report';
  return urgent.length > 0 ? { replies: urgent.map(({ triggerId }) => triggerId) } : null;
}

/** Checks whether people will assume that the work is delivered if the turn ends now. */
export function claimsDelivery(
  { ticket }: TicketState,
  { hasCommitted }: { hasCommitted: boolean },
): boolean {
  if (ticket.kind === 'review') return false;
  const asking = ticket.question !== null && !ticket.question.personWroteSince;
  const status = ticket.report?.status ?? 'ready';
  // An earlier `blocked` still stands, unless the Executor has since committed more work.
  // An earlier `dropped` does not: the Ticket would have ended, had people not asked for more.
  const wentOn =
    !hasConcluded(ticket) && (status === 'dropped' || (status === 'blocked' && hasCommitted));
  const awaitsCi = status === 'waiting' && ticket.pushed.length > 0;
  return !asking && (status === 'ready' || awaitsCi || wentOn);
}

/** Checks whether the Executor has given a Report other than `progress` in this turn. */
export function hasConcluded({ report, epoch }: Ticket): boolean {
  return report?.epoch === epoch && report.status !== 'progress';
}

/**
 * Checks whether a person must act next, in which case background work is not worth waiting for.
 */
export function handsOver(ticket: Ticket): boolean {
  const asking = ticket.question !== null && !ticket.question.personWroteSince;
  return asking || (hasConcluded(ticket) && ticket.report?.status !== 'waiting');
}

/**
 * Checks whether ending the turn now would leave the requester without a result, a question or a
 * failure.
 */
export function owesReport(ticket: Ticket): boolean {
  const { report, question, resumed, allowances } = ticket;
  if (hasConcluded(ticket) || handsOver(ticket)) return false;
  // A resume that changes nothing regains its former outcome.
  if (report === null) return resumed === null;
  const wasToldToGoOn = question !== null || (allowances > 1 && report.personWroteSince);
  if (report.status === 'waiting') return wasToldToGoOn;
  return report.status === 'progress' || (report.status === 'failed' && report.personWroteSince);
}

function reportEnd(state: TicketState, end: TurnEnd, now: Date): TicketState {
  const { ticket } = state;
  const waiting = (
    from: TicketState,
    summary: string,
    question: Question | null = null,
  ): TicketState => addReport(from, { author: 'host', status: 'waiting', summary, question }, now);

  switch (end.how) {
    case 'finished': {
      const changedNothing = ticket.resumed !== null && ticket.report === null;
      const reportStands =
        changedNothing ||
        hasConcluded(ticket) ||
        ticket.report?.status === 'ready' ||
        ticket.report?.status === 'blocked';
      return reportStands
        ? state
        : waiting(state, end.lastWords.trim() || 'The turn ended without a Report.');
    }
    case 'paused':
    case 'no-space':
      return state;
    case 'failed':
      return fail(state, end, now);
    case 'timed-out': {
      const list = (titles: string[]): string => titles.join('; ') || 'none';
      return waiting(
        state,
        `Background work ran out of time. Killed: ${list(end.killed)}. Subagents still running: ${list(end.living)}.`,
      );
    }
    case 'over-budget': {
      const question = { text: phrases(ticket.language).overBudget[end.measure], choices: [] };
      return waiting(
        update(state, { overBudget: true }),
        `The Ticket has used its budget of ${end.measure}.`,
        question,
      );
    }
  }
}

/**
 * The Inputs that started the failed turn stay unread but stop waking the Ticket, or it would
 * restart for ever.
 */
function fail(
  state: TicketState,
  { failure, detail, shown }: Omit<Extract<TurnEnd, { how: 'failed' }>, 'how'>,
  now: Date,
): TicketState {
  const quieted = wakingInputs(state)
    .filter(({ number }) => number <= state.ticket.inputsAtGrant)
    .reduce((next, input) => putInput(next, { ...input, wakes: false }, now), state);
  const words = phrases(state.ticket.language);
  const cause = (more: string): string => `${words.failures[failure]}\n\n${more}`.trimEnd();
  const report = {
    author: 'host',
    status: 'failed',
    summary: cause(detail && asCode(detail)),
    shown: cause(shown ? asCode(shown) : detail && words.seeTicket(state.ticket.id)),
    question: null,
  } as const;
  return addReport(quieted, report, now);
}

/** Indents the text as a code block. Unlike a fence, the text itself cannot close that. */
function asCode(text: string): string {
  return text.trim().replace(/^/gm, '    ');
}
