import type { ActionResult, EvalContext } from '../evals/eval-context.js';
import { answer } from '../evals/refusal.js';
import { chooseRepository } from '../evals/repository.js';
import type { Proposal } from '../types/eval.js';
import type { Context } from '../types/policy.js';
import type { Trigger } from '../types/trigger.js';
import { lessonPhrases } from './phrases.js';
import { teach } from './teach.js';

/** Takes a request to remember something. Its answer waits for the pull request, so that it can link to it. */
export function remember(
  evalContext: EvalContext,
  proposal: Extract<Proposal, { action: 'remember' }>,
  trigger: Trigger,
  { now }: Context,
): ActionResult {
  const { evaluation, thread, notebook } = evalContext;
  if (!notebook) throw new Error("Remembering needs the repository's lessons.");
  const chosen = chooseRepository(evalContext, proposal, trigger);
  if (!chosen.ok) return chosen;
  const { lessons: texts, language } = proposal;
  const { repository } = chosen;
  const taught = teach(
    { repository, texts, trigger, thread, language, owesReply: true },
    notebook,
    now,
  );
  if (!taught.ok) return taught;

  const words = lessonPhrases(language);
  const states = taught.repeated.map(({ state }) => state);
  const nothingNew = states.every((state) => state === 'merged') ? words.merged : words.known;
  const text = states.includes('declined')
    ? words.declined
    : taught.added.length === 0 && nothingNew;
  return {
    ok: true,
    changes: [...taught.changes, ...(text ? answer(evaluation, trigger, text, now) : [])],
  };
}
