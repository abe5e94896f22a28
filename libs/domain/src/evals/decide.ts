import { refuse, type Answer, type Change } from '../change.js';
import { handOver, trustOf } from '../follow-ups/deliver.js';
import { requestStatus } from '../follow-ups/input.js';
import { sameRepository, type Thread } from '../intake/thread.js';
import type { Trigger } from '../intake/trigger.js';
import { compose, say } from '../messages/message.js';
import { stop } from '../tickets/ending.js';
import { changesOf, subscribe, subscriptionTo, type TicketState } from '../tickets/state.js';
import { accept } from './accept.js';
import { undecided, type Eval, type Proposal } from './eval.js';

export interface Judging {
  evaluation: Eval;
  thread: Thread;
  batch: Trigger[];
  /** The Ticket that an attach or a stop names, if it exists. */
  named: TicketState | null;
  /** Draws the id for a new Ticket. */
  newTicketId: number | null;
}

export type Decided = Answer<{ ticketId: number | null; undecided: string[]; changes: Change[] }>;
type Acted = Answer<{ ticketId: number | null; changes: Change[] }>;
type Cited = [Trigger, ...Trigger[]];

const VERBS = {
  accept: 'Accepted as',
  attach: 'Attached to',
  stop: 'Stopped',
  status: 'Asked for the status of',
  answer: 'Answered',
  ignore: 'Ignored',
};

/** Checks what the Router proposes, and turns it into a Decision. */
export function decide(judging: Judging, proposal: Proposal, now: Date): Decided {
  const { evaluation, batch } = judging;
  const { action, triggerIds, reason } = proposal;
  const open = undecided(evaluation);

  const earlier = evaluation.decisions.find((decision) =>
    decision.triggerIds.some((id) => triggerIds.includes(id)),
  );
  if (earlier?.action === action)
    return { ok: true, ticketId: earlier.ticketId, undecided: open, changes: [] };

  const [first, ...rest] = batch.filter((trigger) => triggerIds.includes(trigger.id));
  if (!first || triggerIds.some((id) => !open.includes(id))) {
    return refuse(
      `Cite only messages that still need a decision: ${open.join(', ') || 'there are none'}.`,
    );
  }

  const cited: Cited = [first, ...rest];
  const acted = act(judging, proposal, cited, now);
  if (!acted.ok) return acted;

  const { ticketId } = acted;
  const left = open.filter((id) => !triggerIds.includes(id));
  const decisions = [...evaluation.decisions, { action, triggerIds, reason, ticketId }];
  const settle = (trigger: Trigger): Trigger => ({
    ...trigger,
    disposition: 'evaluated',
    reason: `${VERBS[action]}${ticketId === null ? '' : ` Ticket ${ticketId}`}: ${reason}`,
    ticketIds:
      ticketId === null ? trigger.ticketIds : [...new Set([...trigger.ticketIds, ticketId])],
  });
  return {
    ok: true,
    ticketId,
    undecided: left,
    changes: [
      { type: 'eval', row: { ...evaluation, decisions, endedAt: left.length === 0 ? now : null } },
      ...cited.map((trigger): Change => ({ type: 'trigger', row: settle(trigger) })),
      ...acted.changes,
    ],
  };
}

function act(
  { evaluation, thread, named, newTicketId }: Judging,
  proposal: Proposal,
  cited: Cited,
  now: Date,
): Acted {
  const done = (state: TicketState): Acted => ({
    ok: true,
    ticketId: state.ticket.id,
    changes: changesOf(state, now),
  });
  const [request] = cited;

  switch (proposal.action) {
    case 'ignore':
      return { ok: true, ticketId: null, changes: [] };
    case 'answer': {
      const id = `eval-${evaluation.id}.${evaluation.decisions.length + 1}`;
      const message = {
        id,
        ticketId: null,
        kind: 'answer',
        to: request,
        text: proposal.message,
      } as const;
      return { ok: true, ticketId: null, changes: compose(message, now) };
    }
    case 'accept':
      if (newTicketId === null) throw new Error('Accepting needs an id for the new Ticket.');
      return done(accept({ id: newTicketId, evaluation, thread, cited }, proposal, now));
    case 'attach':
    case 'status':
    case 'stop': {
      const target = steerable(named, thread, request);
      if (!target.ok) return target;
      if (proposal.action === 'stop') return done(stop(target.state, request, now));
      if (proposal.action !== 'attach')
        return done(requestStatus(target.state, proposal.triggerIds, now));
      const following = subscriptionTo(target.state, thread.id)
        ? target.state
        : subscribe(target.state, thread, null, now);
      const unseen = cited.filter((trigger) => !trigger.ticketIds.includes(following.ticket.id));
      const told = unseen.length > 0 ? handOver(following, 'follow-up', unseen, now) : following;
      return done(say(told, { kind: 'acknowledgement', to: request, text: proposal.message }, now));
    }
  }
}

/** Write permission is per repository, so a message steers only the Tickets of its own. */
export function steerable(
  state: TicketState | null,
  thread: Thread,
  request: Trigger,
): Answer<{ state: TicketState }> {
  if (!state || !sameRepository(state.ticket.repository, thread.repository)) {
    return refuse(`There is no such Ticket in ${thread.repository}.`);
  }
  const { id, outcome } = state.ticket;
  if (outcome) return refuse(`Ticket ${id} has ended (${outcome}). Further work needs a new one.`);
  if (trustOf(state.ticket, request) !== 'person')
    return refuse(`${request.sender.name} has no say over Ticket ${id}.`);
  return { ok: true, state };
}
