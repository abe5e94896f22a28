import { refuse, type Answer } from '../answer.js';
import { remember } from '../lessons/remember.js';
import { acceptParts } from '../links/accept-parts.js';
import { because, explained, joinReasons, verbatim } from '../reasons/reason.js';
import { overLimit } from '../requesters/limit.js';
import { needsNoRouter } from '../reviews/request.js';
import { subjectOf } from '../reviews/subject.js';
import { changesOf } from '../tickets/state.js';
import type { Change } from '../types/change.js';
import type { Acceptance, Decision, Proposal } from '../types/eval.js';
import type { Context } from '../types/policy.js';
import type { Trigger } from '../types/trigger.js';
import { accept } from './accept.js';
import { checkAssessment, matchedRules, objectionTo } from './assessment.js';
import { recordDecision, undecided } from './eval.js';
import type { ActionResult, CitedTriggers, EvalContext } from './eval-context.js';
import { answer, refusalOf } from './refusal.js';
import { chooseRepository } from './repository.js';
import { steer, stopLinked } from './steer.js';

export type DecisionResult = Answer<{
  ticketId: number | null;
  undecided: string[];
  /** Says why the host refused the work that was proposed. */
  refused?: string;
  changes: Change[];
}>;

/** Checks what the Router proposes, and turns it into a Decision. */
export function decide(
  evalContext: EvalContext,
  proposal: Proposal,
  context: Context,
): DecisionResult {
  const { evaluation, batch } = evalContext;
  const { action, triggerIds, reason } = proposal;
  const open = undecided(evaluation);
  const earlier = evaluation.decisions.find((decision) =>
    decision.triggerIds.some((id) => triggerIds.includes(id)),
  );
  if (earlier?.action === action)
    return { ok: true, ticketId: earlier.ticketId, undecided: open, changes: [] };
  // The Triggers were withdrawn, or will be judged again under the new Policy, so nothing is left
  // to decide.
  if (evaluation.outcome || evaluation.policyVersion !== context.policy.version)
    return { ok: true, ticketId: null, undecided: [], changes: [] };

  const named = batch.filter((trigger) => triggerIds.includes(trigger.id));
  const request = named.find(({ strength }) => strength === evaluation.strength) ?? named[0];
  if (!request || triggerIds.some((id) => !open.includes(id)))
    return refuse(`Cite only messages that still need a decision: ${open.join(', ')}.`);

  const cited: CitedTriggers = [request, ...named.filter((trigger) => trigger !== request)];
  const acted = act(evalContext, proposal, cited, context);
  if (!acted.ok) return acted;

  const assessment = 'assessment' in proposal ? proposal.assessment : undefined;
  const decision: Decision = {
    action,
    triggerIds,
    reason,
    ticketId: null,
    assessment,
    ...acted.decision,
  };
  const row = recordDecision(evaluation, decision, context.now);
  const settled = cited.map((trigger): Change => ({
    type: 'trigger',
    row: settle(trigger, decision, acted.changes),
  }));
  return {
    ok: true,
    ticketId: decision.ticketId,
    undecided: undecided(row),
    ...(decision.action === 'refuse' && { refused: decision.reason }),
    changes: [{ type: 'eval', row }, ...settled, ...acted.changes],
  };
}

function act(
  evalContext: EvalContext,
  proposal: Proposal,
  cited: CitedTriggers,
  context: Context,
): ActionResult {
  const { evaluation } = evalContext;
  const [request] = cited;
  if (proposal.action === 'ignore') return { ok: true, changes: [] };
  if (proposal.action === 'accept' && evaluation.strength === 'inferred')
    return infer(evalContext, proposal, cited, context);
  if (request.strength !== 'explicit') {
    const allowed =
      evaluation.strength === 'inferred'
        ? 'assess or ignore it'
        : 'ignore it, or cite it along with a request';
    return refuse(`${request.id} is not a request to the agent. You may only ${allowed}.`);
  }

  switch (proposal.action) {
    case 'accept':
      return proposal.also?.length
        ? acceptParts(evalContext, proposal, cited, context)
        : open(evalContext, proposal, cited, [], context);
    case 'remember':
      return remember(evalContext, proposal, request, context);
    case 'answer': {
      const changes = answer(evaluation, request, proposal.message, context.now);
      return { ok: true, decision: proposal.asks ? { asked: request.sender.id } : {}, changes };
    }
    case 'attach':
    case 'status':
    case 'stop': {
      const steered = steer(evalContext, proposal, cited, context);
      if (!steered.ok) return steered;
      const tooMany =
        proposal.action === 'attach' ? refuseResume(evalContext, request, context) : null;
      if (tooMany) return tooMany;
      const linked = stopLinked(evalContext.linked ?? [], evalContext.thread, request, context);
      const linkedIds = linked.map(({ ticket }) => ticket.id);
      return {
        ok: true,
        decision: { ticketId: proposal.ticketId, ...(linked.length > 0 && { linkedIds }) },
        changes: [steered.state, ...linked].flatMap((state) => changesOf(state, context.now)),
      };
    }
  }
}

/** A resumed Ticket counts against its requester, whoever resumes it. Returns null if it fits. */
function refuseResume(
  evalContext: EvalContext,
  request: Trigger,
  context: Context,
): ActionResult | null {
  const ticket = evalContext.named?.ticket;
  if (!ticket?.outcome) return null;
  const { requester } = ticket.mandate;
  if (requester.id === request.sender.id) {
    const refused = refusalOf(evalContext, request, ticket, context);
    return refused && { ok: true, ...refused };
  }
  const over = overLimit(requester, evalContext.requesters, context);
  return (
    over &&
    refuse(
      `Ticket ${ticket.id} cannot be resumed. ${over.why.reason} Further work needs a new one.`,
    )
  );
}

/**
 * Accepts inferred work only if the Assessment and the mode allow it, whatever the Router proposes.
 */
function infer(
  evalContext: EvalContext,
  proposal: Acceptance,
  cited: CitedTriggers,
  context: Context,
): ActionResult {
  const checked = checkAssessment(proposal.assessment, context.policy);
  if (!checked.ok) return checked;

  // Otherwise a bot that answers every acknowledgement would be given one Ticket after another.
  const botAgain = cited[0].sender.kind === 'bot' && evalContext.threadHasTicket;
  const objection = botAgain ? because('objection.bot-again') : objectionTo(checked.assessment);
  if (objection)
    return {
      ok: true,
      decision: { action: 'ignore', ...joinReasons(objection, verbatim(proposal.reason)) },
      changes: [],
    };
  if (context.policy.mode === 'auto')
    return open(evalContext, proposal, cited, matchedRules(checked.assessment), context);
  const { title, scope, shortName, language, message, repository, planFirst } = proposal;
  const draft = { shortName, language, message, repository, planFirst };
  return {
    ok: true,
    decision: { action: 'would-accept', work: { title, scope }, draft },
    changes: [],
  };
}

export function open(
  evalContext: EvalContext,
  proposal: Acceptance,
  cited: CitedTriggers,
  rules: string[],
  context: Context,
): ActionResult {
  const { evaluation, thread, newTicketId: id } = evalContext;
  if (id === null) throw new Error('Accepting needs an id for the new Ticket.');
  const chosen = chooseRepository(evalContext, proposal, cited[0]);
  if (!chosen.ok) return chosen;
  const { repository } = chosen;

  const work = { title: proposal.title, scope: proposal.scope };
  const refused = refusalOf(evalContext, cited[0], { ...proposal, repository }, context);
  if (refused) return { ok: true, ...refused, decision: { ...refused.decision, work } };

  const found = subjectOf(evalContext, proposal, cited[0]);
  // No Router is there to hear a refusal of what the host itself proposed.
  const byHost = needsNoRouter(cited[0]);
  if (!found.ok)
    return byHost
      ? { ok: true, decision: { action: 'ignore', ...explained(found) }, changes: [] }
      : found;
  const { subject } = found;
  const newTicket = { id, evaluation, thread, repository, subject, cited, rules };
  const state = accept(newTicket, proposal, context);
  return {
    ok: true,
    decision: { ticketId: id, work, ...(byHost && because('review.requested')) },
    changes: changesOf(state, context.now),
  };
}

export function settle(trigger: Trigger, decision: Decision, changes: Change[]): Trigger {
  const { action, ticketId, linkedIds = [] } = decision;
  const ids = [ticketId ?? [], linkedIds].flat();
  const ownerIds = changes.flatMap((change) =>
    change.type === 'ownership' && change.row.triggerId === trigger.id ? change.row.ticketId : [],
  );
  return {
    ...trigger,
    awaitsEval: false,
    decision: action,
    disposition: 'evaluated',
    ...because(`decision.${action}`, {
      ticket: linkedIds.length > 0 ? ids.join(', ') : (ticketId ?? ''),
      why: explained(decision),
    }),
    ticketIds: [...new Set([...trigger.ticketIds, ...ids])],
    ownerIds,
  };
}
