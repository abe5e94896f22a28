import { SetupError } from '#contracts';
import { chanceOfSplit } from '#domain';
import { table } from '../terminal.js';
import { cellOf, scoreTable, shortId } from './report.js';
import type { Case, Run } from './runs.js';
import { judgedAttempt, scoreOf, type Score } from './scores.js';

const SIGNIFICANT = 0.05;

interface Pair {
  first: string;
  second: string;
  /** These count the cases that only one of the two passed. */
  onlyFirst: number;
  onlySecond: number;
  pValue: number;
}

export interface Comparison {
  cases: number;
  /** Each model is named with its run. */
  models: Score[];
  pairs: Pair[];
  changes: Case[];
}

/** Only the cases that every model of both runs was judged on count, so the rates can be compared. */
export function compareRuns(first: Run, second: Run): Comparison {
  const labelOf = (run: Run, model: string): string => `${model} (run ${run.id})`;
  const labelsOf = (run: Run): string[] => run.models.map((model) => labelOf(run, model));
  const labels = [first, second].flatMap(labelsOf);
  const changes = first.cases
    .map((shared) => ({
      ...shared,
      attempts: [first, second].flatMap((run) =>
        (run.cases.find(({ commit }) => commit === shared.commit)?.attempts ?? []).map(
          (attempt) => ({ ...attempt, model: labelOf(run, attempt.model) }),
        ),
      ),
    }))
    .filter((shared) => labels.every((label) => judgedAttempt(shared, label)));
  if (changes.length === 0 || first.models.length === 0 || second.models.length === 0)
    throw new SetupError(
      `Runs ${first.id} and ${second.id} have no judged case in common. To replay the same cases, give --cases-from ${first.id}.`,
    );

  const passedOnlyBy = (one: string, other: string): number =>
    changes.filter(
      (shared) =>
        judgedAttempt(shared, one)?.result === 'passed' &&
        judgedAttempt(shared, other)?.result === 'failed',
    ).length;
  const pairs = labelsOf(first).flatMap((one) =>
    labelsOf(second).map((other): Pair => {
      const [onlyFirst, onlySecond] = [passedOnlyBy(one, other), passedOnlyBy(other, one)];
      const pValue = chanceOfSplit(onlyFirst, onlySecond);
      return { first: one, second: other, onlyFirst, onlySecond, pValue };
    }),
  );
  const models = labels.map((label) => scoreOf(label, changes));
  return { cases: changes.length, models, pairs, changes };
}

export function describeComparison({ models, pairs, changes }: Comparison): string {
  const labels = models.map(({ model }) => model);
  const rows = changes.map((shared) => [
    shortId(shared.commit),
    ...labels.map((label) => cellOf(judgedAttempt(shared, label))),
    shared.title,
  ]);
  return [
    table(['Case', ...labels, 'Change'], rows),
    scoreTable(models),
    pairs.map(describePair).join('\n'),
  ].join('\n\n');
}

function describePair({ first, second, onlyFirst, onlySecond, pValue }: Pair): string {
  if (onlyFirst + onlySecond === 0) return `${first} and ${second} passed the same cases.`;
  const verdict = pValue < SIGNIFICANT ? 'That is unlikely to be chance' : 'That could be chance';
  const shown = pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`;
  return `${first} alone passed ${onlyFirst}, and ${second} alone passed ${onlySecond}. ${verdict} (${shown}).`;
}
