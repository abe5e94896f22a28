// The Executor posts a plan as a question. Only this code decides whether an answer approves it.
import { refuse, type Answer } from '../answer.js';
import { addInput } from '../follow-ups/input.js';
import { isNotForAgent } from '../follow-ups/trust.js';
import { headingIn } from '../links/heading.js';
import { phrases } from '../messages/phrases.js';
import { readConsent } from '../network/consent.js';
import { record, update } from '../tickets/state.js';
import type { Plan } from '../types/plan.js';
import type { Question } from '../types/report.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Ticket } from '../types/ticket.js';
import type { IncomingTrigger } from '../types/trigger.js';

/** Every platform takes a message of this length whole. */
export const MAX_PLAN_LENGTH = 8000;

/** Platforms give times in whole seconds, and by their own clocks. */
const CLOCKS_DIFFER_MS = 2000;
const MORE_YES = /\b(lgtm|(looks|sounds) good( to me)?|proceed)\b|批准|没问题/gi;
const THE_PLAN = /\b(with )?(the|this) plan\b|[这此该]个?计划/gi;

/** A repository that begins to require plans does not stop the work that is already pushed. */
export function needsPlan({ mandate, pushed }: Ticket, repositoryRequires: boolean): boolean {
  return mandate.planFirst === true || (repositoryRequires && pushed.length === 0);
}

export function mayPushUnderPlan(ticket: Ticket, repositoryRequires: boolean): Answer {
  const { plan, question } = ticket;
  if (plan ? plan.approval : !needsPlan(ticket, repositoryRequires)) return { ok: true };
  if (plan && question?.planRevision === plan.revision)
    return refuse(
      `Not pushed: nobody has approved ${nameOf(plan)}. Report waiting, with a new plan if people want changes.`,
    );
  return refuse('Not pushed: a person must approve a plan first. Report waiting, with your plan.');
}

/** The same text is the same revision, and keeps its approval. */
export function revisePlan({ plan }: Ticket, text: string): Plan {
  if (plan?.text === text) return plan;
  return { revision: (plan?.revision ?? 0) + 1, text, messageIds: [], approval: null };
}

/** The host's own words come first, so that nothing the model writes can hide or recast them. */
export function planQuestion({ language }: Ticket, plan: Plan): Question {
  const { mayFollowPlan, yesOrNo } = phrases(language);
  return { text: `${mayFollowPlan(labelOf(plan))}\n\n${plan.text}`, choices: [...yesOrNo] };
}

/** Attaches the plan to the question that a Report has just asked. */
export function awaitApproval(before: TicketState, asked: TicketState, plan: Plan): TicketState {
  const { question } = asked.ticket;
  const posted = asked.changes
    .slice(before.changes.length)
    .flatMap((change) => (change.type === 'message' ? change.row.id : []));
  return update(asked, {
    plan: { ...plan, messageIds: [...plan.messageIds, ...posted] },
    question: question && { ...question, planRevision: plan.revision },
  });
}

/** Once the Executor has answered what people asked about its plan, it is their turn again. */
export function resumeAwaitingApproval(state: TicketState): TicketState {
  const { question } = state.ticket;
  return question?.planRevision
    ? update(state, { question: { ...question, personWroteSince: false } })
    : state;
}

/** Each reply says what a yes would mean, or a yes to something else could approve the plan. */
export function withPlanReminder({ question, plan, language }: Ticket, text: string): string {
  return plan && question?.planRevision
    ? `${phrases(language).stillAwaitingApproval(labelOf(plan))}\n\n${text}`
    : text;
}

/**
 * Takes a person's plain yes, written where and after the plan was posted, as approval of that
 * revision. An operator sees the plan on the Ticket itself. The Executor is told in any case.
 */
export function answerPlan(
  state: TicketState,
  trigger: IncomingTrigger,
  now: Date,
  { fromOperator = false } = {},
): TicketState {
  const { id, plan, question } = state.ticket;
  const { sender, text } = trigger;
  if (!plan || question?.planRevision !== plan.revision) return state;
  if (!fromOperator && (trigger.kind !== 'comment' || isNotForAgent(trigger))) return state;

  const tell = (next: TicketState, note: string): TicketState =>
    addInput(next, { kind: 'plan', trust: 'host', wakes: false, text: note }, now);
  const name = nameOf(plan);
  if (readConsent(plainly(text), [name], headingIn(trigger.threadId, state.ticket)) !== 'yes')
    return tell(state, `The next message is not a plain yes, so ${name} is not approved.`);
  if (!fromOperator && !couldHaveRead(state, trigger))
    return tell(
      state,
      `The next message was written before or apart from ${name}, so it does not approve that. Ask for a plain yes where the plan is.`,
    );

  const approval = { by: sender.name, triggerId: trigger.id, at: now.toISOString() };
  const approved = record(update(state, { plan: { ...plan, approval }, question: null }), {
    type: 'audit',
    actor: `person:${sender.name}`,
    action: 'plan.approve',
    subjects: [`ticket ${id}`, name, `trigger ${trigger.id}`],
  });
  return tell(
    approved,
    `${sender.name} has approved ${name}. Carry it out. If you must depart from it, post a new plan first.`,
  );
}

/** Puts the ways of agreeing to a plan as a plain yes. Quoted lines stay as they are. */
function plainly(text: string): string {
  return text.replace(/^(?!\s*>).*/gm, (line) =>
    line.replace(MORE_YES, 'yes').replace(THE_PLAN, ''),
  );
}

function couldHaveRead({ planPostings = [] }: TicketState, trigger: IncomingTrigger): boolean {
  return planPostings.some(
    ({ threadId, postedAt }) =>
      threadId === trigger.threadId &&
      trigger.occurredAt.getTime() >= postedAt.getTime() - CLOCKS_DIFFER_MS,
  );
}

function nameOf({ revision }: Plan): string {
  return `plan ${revision}`;
}

/** A reply that quotes a message counts only if the quote has this label. */
function labelOf(plan: Plan): string {
  return `\`${nameOf(plan)}\``;
}
