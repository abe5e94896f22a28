import { wake } from '../slots/slot.js';
import { record, update, type TicketState } from '../tickets/state.js';

/** How far a Ticket trusts a sender. A person is a listed human, or its own requester. */
export type Trust = 'person' | 'listed-bot' | 'bot' | 'outsider' | 'host';

/** Why the host itself wakes an Executor. */
export type Note = 'recovery' | 'retry' | 'subagent';

/** Something for a Ticket's Executor to read. It has been read once it is in the Session's history. */
export interface Input {
  id: string;
  ticketId: number;
  number: number;
  kind: 'mandate' | 'follow-up' | 'status' | Note;
  triggerIds: string[];
  trust: Trust;
  /** False for mere context, which is read at the next wake-up. */
  wakes: boolean;
  /** Set while inline comments are still being added. The Executor cannot see it until then. */
  gathering: { key: string; until: string } | null;
  createdAt: Date;
}

export type NewInput = Pick<Input, 'kind' | 'triggerIds' | 'trust' | 'wakes' | 'gathering'>;

export function addInput(state: TicketState, fields: NewInput, now: Date): TicketState {
  const { id: ticketId, inputCount } = state.ticket;
  const number = inputCount + 1;
  const input = { ...fields, id: `${ticketId}.${number}`, ticketId, number, createdAt: now };
  return putInput(update(state, { inputCount: number }), input, now);
}

export function addNote(state: TicketState, kind: Note, now: Date): TicketState {
  return addInput(
    state,
    { kind, triggerIds: [], trust: 'host', wakes: true, gathering: null },
    now,
  );
}

/** Asking how it is going is as urgent as a message, but answers no question and unblocks nothing. */
export function requestStatus(state: TicketState, triggerIds: string[], now: Date): TicketState {
  return addInput(
    state,
    { kind: 'status', triggerIds, trust: 'person', wakes: true, gathering: null },
    now,
  );
}

/** Stores an Input, new or changed. One that is complete is offered to the Executor. */
export function putInput(state: TicketState, input: Input, now: Date): TicketState {
  const others = state.unanswered.filter(({ id }) => id !== input.id);
  const stored = record(
    { ...state, unanswered: [...others, input] },
    { type: 'input', row: input },
  );
  if (input.gathering || !input.wakes) return stored;
  return wake(
    input.trust === 'person' && input.kind !== 'status' ? notePersonWrote(stored) : stored,
    now,
  );
}

function notePersonWrote(state: TicketState): TicketState {
  const { report, question, overBudget, allowances } = state.ticket;
  return update(state, {
    report: report && { ...report, personWroteSince: true },
    question: question && { ...question, personWroteSince: true },
    // That answers the host's question. If they said no, the Router stops the Ticket.
    ...(overBudget && { overBudget: false, allowances: allowances + 1, question: null }),
  });
}
