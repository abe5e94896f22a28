import { refuse } from '../answer.js';
import { accept } from '../evals/accept.js';
import type { ActionResult, CitedTriggers, EvalContext } from '../evals/eval-context.js';
import { answer, refusalOf } from '../evals/refusal.js';
import { sameRepository } from '../intake/thread.js';
import { inlineCode } from '../messages/markdown.js';
import { because, joinReasons, verbatim } from '../reasons/reason.js';
import { roomFor } from '../requesters/limit.js';
import { subjectOf } from '../reviews/subject.js';
import { changesOf } from '../tickets/state.js';
import type { Acceptance, Part } from '../types/eval.js';
import type { Context } from '../types/policy.js';
import type { Explained } from '../types/reason.js';
import type { Thread } from '../types/thread.js';
import { linkPhrases } from './phrases.js';

interface SortedParts {
  taken: Part[];
  /** These keep their repositories as they were named, which is all that may be said of them. */
  notPermitted: Part[];
  overLimit: Part[];
}

export function partsOf(proposal: Acceptance, thread: Thread): Part[] {
  const { title, scope, also = [] } = proposal;
  return [{ repository: proposal.repository || thread.repository, title, scope }, ...also];
}

/**
 * Opens one linked Ticket in each repository where the requester may direct work, as far as their
 * limit allows. One acknowledgement names the parts that were not taken.
 */
export function acceptParts(
  evalContext: EvalContext,
  proposal: Acceptance,
  cited: CitedTriggers,
  context: Context,
): ActionResult {
  const { evaluation, thread, spanning, requesters } = evalContext;
  if (!spanning) throw new Error('Accepting several parts needs their permits.');
  const [request] = cited;
  const found = subjectOf(evalContext, proposal, request);
  if (proposal.kind === 'review' || thread.kind === 'schedule' || !found.ok)
    return refuse('A review, or the run of a schedule, is in one repository. Leave `also` out.');

  const parts = partsOf(proposal, thread);
  const permitOf = (part: Part): string | undefined =>
    spanning.permits.find(
      ({ senderId, named }) => senderId === request.sender.id && named === part.repository,
    )?.repository;
  const names = parts.map((part) => permitOf(part) ?? part.repository);
  if (names.some((name, at) => !name || names.findIndex((one) => sameRepository(one, name)) < at))
    return refuse('Name the repository of each part, and give each repository only one part.');

  const permitted = parts.flatMap((part) => {
    const repository = permitOf(part);
    return repository ? { ...part, repository } : [];
  });
  const room = roomFor(request.sender, requesters, context);
  const sorted = {
    taken: permitted.slice(0, room),
    notPermitted: parts.filter((part) => !permitOf(part)),
    overLimit: permitted.slice(room),
  };
  const message = acknowledgement(proposal, sorted, context);
  const why = whyNotTaken(sorted);
  const work = { title: proposal.title, scope: proposal.scope };

  if (sorted.taken.length === 0) {
    const [first] = permitted;
    const refused = first && refusalOf(evalContext, request, { ...proposal, ...first }, context);
    return {
      ok: true,
      decision: { action: 'refuse', ...joinReasons(...why), ...refused?.decision, work },
      changes: refused?.changes ?? answer(evaluation, request, message, context.now),
    };
  }

  const ids = spanning.ticketIds.slice(0, sorted.taken.length);
  const changes = sorted.taken.flatMap(({ repository, title, scope }, index) => {
    const id = Number(ids[index]);
    const { followed } = found.subject;
    const isHere = followed && sameRepository(followed.repository, repository);
    const subject = { ...found.subject, followed: isHere ? followed : null };
    const linked = ids.filter((other) => other !== id);
    const newTicket = { id, evaluation, thread, repository, subject, cited, rules: [], linked };
    const state = accept(newTicket, { ...proposal, title, scope, message }, context);
    return changesOf(state, context.now);
  });
  const [ticketId, ...linkedIds] = ids;
  const reason = joinReasons(verbatim(proposal.reason), ...why);
  return { ok: true, decision: { ticketId, linkedIds, work, ...reason }, changes };
}

/** The Router wrote its sentence for the whole request, so it is used only if all of that is taken. */
function acknowledgement(
  { language, message }: Acceptance,
  { taken, notPermitted, overLimit }: SortedParts,
  { maxOpenTickets }: Context,
): string {
  if (notPermitted.length + overLimit.length === 0) return message;
  const words = linkPhrases(language);
  const names = (parts: Part[]): string =>
    parts.map(({ repository }) => inlineCode(repository)).join(', ');
  const list = taken.map(({ repository, title }) => `- ${inlineCode(repository)}: ${title}`);
  return [
    taken.length > 0 && [words.willDo, ...list].join('\n'),
    notPermitted.length > 0 && words.notPermitted(names(notPermitted)),
    overLimit.length > 0 && words.overLimit(names(overLimit), Number(maxOpenTickets)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function whyNotTaken({ notPermitted, overLimit }: SortedParts): Explained[] {
  return [
    ...notPermitted.map(({ repository }) => because('part.not-permitted', { repository })),
    ...overLimit.map(({ repository }) => because('part.over-limit', { repository })),
  ];
}
