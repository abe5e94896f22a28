import { PASSED_OVER } from '#domain';
import { oneLine } from '../narrator.js';
import { dollars, printable, table } from '../terminal.js';
import type { Attempt, PassedOver, Run } from './runs.js';
import { scoreOf, type Score } from './scores.js';

const TAIL_LINES = 4;
export const NOT_ISOLATED =
  'There is no sandbox, so a model can read the later history in your repository. See docs/security.md';

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

/** Shows a command, which is on the first line, and the end of what it printed. */
export function tailOf(output: string): string {
  const [first = '', ...rest] = output.split('\n').filter((line) => line.trim());
  return [first, ...rest.slice(-TAIL_LINES)].map(oneLine).join('\n');
}

export function describeAttempt(attempt: Attempt): string {
  const { model, result, reason, ticket, output } = attempt;
  const facts = [ticket && `Ticket ${ticket}`, spendOf(attempt), durationOf(attempt.seconds)];
  const line = `${model} ${result === 'error' ? 'was not judged' : result}: ${reason} (${facts.filter(Boolean).join(', ')})`;
  return result === 'error' ? `${line}\n${tailOf(output)}` : line;
}

export function describeRun(run: Run): string {
  const { id, models, cases, cost, budget, status, isolated } = run;
  const rows = cases.map(({ commit, title, attempts }) => [
    shortId(commit),
    ...models.map((model) => cellOf(attempts.find((one) => one.model === model))),
    title,
  ]);
  const scores = models.map((model) => scoreOf(model, cases));
  const endings = {
    finished: cases.length > 0 ? `Run ${id} is finished.` : 'No change can be replayed.',
    stopped: `Run ${id} was stopped. To go on: superagent replay --resume ${id}`,
    'over-budget': `Run ${id} stopped at its budget. To go on, raise it: superagent replay --resume ${id} --budget ${budget * 2}`,
  };
  return [
    cases.length > 0 && table(['Case', ...models, 'Change'], rows),
    scores.some((score) => score.cases > 0) && scoreTable(scores),
    describePassedOver(run.passedOver, { each: cases.length === 0 }),
    [
      models.length > 0 && cases.length > 0 && `Spent ${dollars(cost)} of ${dollars(budget)}.`,
      !isolated && NOT_ISOLATED,
      endings[status],
    ]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function cellOf(attempt: Attempt | undefined): string {
  if (!attempt) return '-';
  return `${attempt.result.padEnd(6)} ${spendOf(attempt)}, ${durationOf(attempt.seconds)}`;
}

export function scoreTable(scores: Score[]): string {
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  return table(
    ['Model', 'Passed', 'Pass rate', '95% interval', 'Cost', 'Time'],
    scores.map((score) => [
      printable(score.model),
      `${score.passed} of ${score.cases}`,
      score.passRate === null ? '-' : percent(score.passRate),
      score.interval.map(percent).join(' to '),
      spendOf(score),
      durationOf(score.seconds),
    ]),
  );
}

function describePassedOver(changes: PassedOver[], { each }: { each: boolean }): string {
  if (changes.length === 0) return '';
  const groups = [...Map.groupBy(changes, ({ reason }) => reason)];
  const lines = groups.flatMap(([reason, group]) => [
    `${String(group.length).padStart(5)}  ${PASSED_OVER[reason]}`,
    ...(each ? group.map(({ commit, title }) => `         ${shortId(commit)}  ${title}`) : []),
  ]);
  return ['Passed over:', ...lines].join('\n');
}

/** A model with no prices has its tokens shown instead. */
function spendOf({ cost, tokens }: Pick<Score, 'cost' | 'tokens'>): string {
  return cost === 0 && tokens > 0 ? `${tokens.toLocaleString('en')} tokens` : dollars(cost);
}

function durationOf(seconds: number): string {
  return seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
