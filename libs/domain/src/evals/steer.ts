import { refuse, type Answer } from '../answer.js';
import { handOver } from '../follow-ups/deliver.js';
import { addInput, requestStatus } from '../follow-ups/input.js';
import { own, owns } from '../follow-ups/ownership.js';
import { trustOf } from '../follow-ups/trust.js';
import { sameRepository } from '../intake/thread.js';
import { oweReply } from '../messages/owed-replies.js';
import { say } from '../messages/message.js';
import { stop } from '../tickets/ending.js';
import { checkMandate } from '../tickets/mandate.js';
import { resume } from '../tickets/resume.js';
import { subscribe, subscriptionTo } from '../tickets/state.js';
import type { Proposal } from '../types/eval.js';
import type { Context, Policy } from '../types/policy.js';
import type { Thread } from '../types/thread.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Ticket } from '../types/ticket.js';
import type { Trigger } from '../types/trigger.js';
import type { CitedTriggers, EvalContext } from './eval-context.js';

type SteeringResult = Answer<{ state: TicketState }>;

/** Applies a Decision about an existing Ticket. */
export function steer(
  evalContext: EvalContext,
  proposal: Extract<Proposal, { ticketId: number }>,
  cited: CitedTriggers,
  context: Context,
): SteeringResult {
  const { policy, now } = context;
  const target = steerable(withinReach(evalContext), evalContext.thread, cited[0], policy);
  if (!target.ok) return target;
  if (proposal.action === 'attach')
    return attach(target.state, evalContext, cited, proposal.message, context);

  const running = requireOpen(target.state);
  if (!running.ok) return running;
  return {
    ok: true,
    state:
      proposal.action === 'stop'
        ? stop(target.state, cited[0], now)
        : requestStatus(oweReply(target.state, cited[0], 'addressed'), [cited[0].id], now),
  };
}

/** A chat knows only the Tickets of its repositories, and those that already follow the Thread. */
function withinReach({ named, thread, repositories }: EvalContext): TicketState | null {
  if (!named || thread.kind !== 'chat' || subscriptionTo(named, thread.id)) return named;
  return repositories.some((name) => sameRepository(name, named.ticket.repository)) ? named : null;
}

/** Stops a Ticket when the Router finds that one of its messages asks for that. */
export function stopOnRequest(
  state: TicketState | null,
  thread: Thread,
  request: Trigger,
  { policy, now }: Context,
): SteeringResult {
  const target = steerable(state, thread, request, policy);
  const running = target.ok ? requireOpen(target.state) : target;
  return running.ok ? { ok: true, state: stop(running.state, request, now) } : running;
}

/** Stops those of a Ticket's linked Tickets that are open, and that the sender has a say over. */
export function stopLinked(
  linked: TicketState[],
  thread: Thread,
  request: Trigger,
  context: Context,
): TicketState[] {
  return linked
    .filter((state) => subscriptionTo(state, thread.id))
    .map((state) => stopOnRequest(state, thread, request, context))
    .flatMap((stopped) => (stopped.ok ? stopped.state : []));
}

/**
 * Write permission is per repository, so a message can steer only the Tickets of its own
 * repository, and those that were asked for in its Thread.
 */
function steerable(
  state: TicketState | null,
  thread: Thread,
  request: Trigger,
  policy: Policy,
): SteeringResult {
  const isInReach = ({ repository, threadId }: Ticket): boolean =>
    thread.kind === 'chat' ||
    threadId === thread.id ||
    sameRepository(repository, thread.repository);
  if (!state || !isInReach(state.ticket)) {
    return refuse(
      `There is no such Ticket${thread.kind === 'chat' ? '' : ` in ${thread.repository}`}.`,
    );
  }
  if (trustOf(state.ticket, request, policy) !== 'person')
    return refuse(`${request.sender.name} has no say over Ticket ${state.ticket.id}.`);
  return { ok: true, state };
}

function requireOpen(state: TicketState): SteeringResult {
  const { id, outcome } = state.ticket;
  return outcome ? refuse(`Ticket ${id} has ended (${outcome}).`) : { ok: true, state };
}

function attach(
  named: TicketState,
  { thread, resumable }: EvalContext,
  cited: CitedTriggers,
  acknowledgement: string,
  context: Context,
): SteeringResult {
  const { policy, now } = context;
  const { id, outcome } = named.ticket;
  if (cited.some(({ handedBackBy }) => handedBackBy.includes(id)))
    return refuse(
      `Ticket ${id} has handed that back as beyond its Mandate. It needs a Ticket of its own.`,
    );
  if (outcome) {
    const holds = resumable
      ? checkMandate(named.ticket, resumable.basis, policy)
      : refuse("Only this thread's latest-ended Ticket can be.");
    if (!holds.ok)
      return refuse(
        `Ticket ${id} has ended (${outcome}), and cannot be resumed. ${holds.reason} Further work needs a new one.`,
      );
  }

  let state =
    subscriptionTo(named, thread.id)?.contextOnly === false
      ? named
      : subscribe(named, thread, {}, now);
  state = say(state, { kind: 'acknowledgement', to: cited[0], text: acknowledgement }, now);
  if (outcome) state = resume(state, now);

  // The Ticket may have read the message as context only. It now owns it, so it must be woken.
  const unseen = cited.filter(({ ticketIds }) => !ticketIds.includes(id));
  if (!unseen.includes(cited[0]))
    state = addInput(
      state,
      { kind: 'attached', text: cited[0].id, trust: 'person', wakes: true },
      now,
    );
  state = handOver(state, 'follow-up', unseen, context);
  const owned = cited.filter((trigger) => owns(state, trigger, policy));
  state = owned.reduce(
    (next, trigger) => own(next, { ...trigger, addressed: true, ownerIds: [id] }),
    state,
  );
  return { ok: true, state: oweReply(state, cited[0], 'acknowledged') };
}
