import { refuse, type Answer } from '../change.js';
import { enabledRules, type Policy } from '../settings/policy.js';

export const TARGETS = ['specified', 'standard', 'undetermined'] as const;

/** The Router's findings on work that nobody asked the agent for. Code draws the conclusion. */
export interface Assessment {
  verdicts: { rule: string; matches: boolean; reason: string }[];
  /** What shows that somebody wants it implemented, or null if nothing does. */
  evidence: string | null;
  /** Whether the result was spelled out, follows a standard that exists, or is anyone's guess. */
  target: (typeof TARGETS)[number];
  designDecisionOpen: boolean;
}

export function checkAssessment(
  assessment: Assessment | undefined,
  policy: Policy,
): Answer<{ assessment: Assessment }> {
  if (!assessment)
    return refuse('Nobody asked the agent for this, so it needs an Assessment. Call assess.');
  const rules = enabledRules(policy).map(({ id }) => id);
  const judged = assessment.verdicts.map(({ rule }) => rule);
  return judged.toSorted().join() === rules.toSorted().join()
    ? { ok: true, assessment }
    : refuse(
        `Give one verdict for each of these rules, and for no other: ${rules.join(', ') || 'there are none'}.`,
      );
}

export function matchedRules({ verdicts }: Assessment): string[] {
  return verdicts.filter(({ matches }) => matches).map(({ rule }) => rule);
}

/** Why it is not work to take, if it is not. */
export function objectionTo(assessment: Assessment): string | null {
  const objections: [applies: boolean, reason: string][] = [
    [matchedRules(assessment).length === 0, 'No rule matches it.'],
    [!assessment.evidence?.trim(), 'Nobody asked for it to be implemented.'],
    [assessment.target === 'undetermined', 'What the result should be is undetermined.'],
    [assessment.designDecisionOpen, 'A design decision is still open.'],
  ];
  return objections.find(([applies]) => applies)?.[1] ?? null;
}
