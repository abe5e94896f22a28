import { isMessage } from '../intake/trigger.js';
import { answerHostRequest } from '../network/host-request.js';
import { answerPlan } from '../plans/plan.js';
import { checkInput, isCheck, noteCheck, whyCheckIsIgnored } from '../pull-requests/ci.js';
import { because } from '../reasons/reason.js';
import { isForAnotherKind } from '../reviews/request.js';
import { subscriptionTo, update } from '../tickets/state.js';
import type { Trust } from '../types/input.js';
import type { Context, Policy } from '../types/policy.js';
import type { Explained } from '../types/reason.js';
import type { TicketState } from '../types/ticket-state.js';
import type { IncomingTrigger } from '../types/trigger.js';
import { limitAutomaticWakeUps } from './automatic-wake-ups.js';
import { gather } from './gather.js';
import { addInput } from './input.js';
import { isInOtherRepository, isNotForAgent, trustOf } from './trust.js';

/**
 * Returns why this Ticket should not read a Trigger on a Thread that it follows, or null if it
 * should.
 */
export function whyWithheld(
  state: TicketState,
  trigger: IncomingTrigger,
  policy: Policy,
): Explained | null {
  const { ticket } = state;
  if (ticket.outcome) return because('withheld.ended');
  if (isForAnotherKind(ticket, trigger)) return because('withheld.review-request');
  if (trigger.sender.kind === 'bot' && ticket.report?.status === 'failed')
    return because('withheld.failed');
  if (policy.outsiders === 'ignore' && trustOf(ticket, trigger, policy) === 'outsider')
    return because('withheld.outsider');
  return isCheck(trigger) ? whyCheckIsIgnored(state, trigger) : null;
}

/** Makes a Trigger on a followed Thread into an Input. */
export function deliver(
  state: TicketState,
  trigger: IncomingTrigger,
  context: Context,
): TicketState {
  const trust = trustOf(state.ticket, trigger, context.policy);
  const wanted = isCheck(trigger)
    ? checkInput(state, trigger)
    : { kind: 'follow-up' as const, wakes: wakesExecutor(state, trigger, trust) };
  const allowed =
    wanted.wakes && trust !== 'person'
      ? limitAutomaticWakeUps(state, context)
      : { state, wakes: wanted.wakes };
  const input = { kind: wanted.kind, triggerIds: [trigger.id], trust, wakes: allowed.wakes };

  if (trigger.kind === 'inline-comment' || trigger.kind === 'review')
    return gather(allowed.state, trigger, input, context);
  const noted = isCheck(trigger)
    ? noteCheck(allowed.state, trigger)
    : noteClosing(allowed.state, trigger, trust);
  const answered = trust === 'person' ? answerPlan(noted, trigger, context.now) : noted;
  return addInput(answerHostRequest(answered, trigger, context.now), input, context.now);
}

/** Merging one linked Ticket's work closes the request. That does not withdraw the other parts. */
function isOnOwnOrigin({ ticket }: TicketState, trigger: IncomingTrigger): boolean {
  return trigger.threadId === ticket.threadId && !isInOtherRepository(ticket, trigger);
}

function noteClosing(state: TicketState, trigger: IncomingTrigger, trust: Trust): TicketState {
  const counts = trigger.kind === 'reopened' || (trigger.kind === 'closed' && trust === 'person');
  return counts && isOnOwnOrigin(state, trigger)
    ? update(state, { withdrawn: trigger.kind === 'closed' })
    : state;
}

/**
 * Gives the Executor the Triggers that the Router assigned to this Ticket. Only those from a person
 * can direct it.
 */
export function handOver(
  state: TicketState,
  kind: 'mandate' | 'follow-up',
  triggers: IncomingTrigger[],
  { policy, now }: Context,
): TicketState {
  const byTrust = Map.groupBy(triggers, (trigger) => trustOf(state.ticket, trigger, policy));
  return [...byTrust].reduce((next, [from, group], index) => {
    const triggerIds = group.map(({ id }) => id);
    return addInput(
      next,
      { kind: index === 0 ? kind : 'follow-up', triggerIds, trust: from, wakes: index === 0 },
      now,
    );
  }, state);
}

function wakesExecutor(state: TicketState, trigger: IncomingTrigger, trust: Trust): boolean {
  if (isMessage(trigger))
    return (trust === 'person' || trust === 'listed-bot') && !isNotForAgent(trigger);
  const onOriginIssue =
    isOnOwnOrigin(state, trigger) && !subscriptionTo(state, trigger.threadId)?.tie;
  return trigger.kind === 'closed' && trust === 'person' && onOriginIssue;
}
