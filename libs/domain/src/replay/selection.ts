import type { CheckRun } from '../types/proof.js';

export const MAX_REPLAYED_FILES = 50;

/** Gives each reason why a past change cannot be replayed, in the words that people read. */
export const PASSED_OVER = {
  'no-parent': 'no parent commit to start from',
  'no-tests': 'no test changed',
  'only-tests': 'only tests and their configuration changed',
  'too-large': `more than ${MAX_REPLAYED_FILES} files changed`,
  'no-request': 'the message says too little to be a request',
  'no-command': 'no test command was found (name one with --test)',
  'set-up': 'set-up fails',
  'fails-after': 'the tests fail after the change',
  'passes-before': 'the tests pass before the change',
  flaky: 'the tests are flaky',
} as const;
export type PassedOverReason = keyof typeof PASSED_OVER;

interface ChangeSummary {
  hasParent: boolean;
  hasRequest: boolean;
  /** These count the changed files. `source` is those that are neither tests nor their configuration. */
  files: Record<'all' | 'tests' | 'source', number>;
}

/** These can be told without running anything. The first match wins. */
const SCREENS: readonly [PassedOverReason, (change: ChangeSummary) => boolean][] = [
  ['no-parent', ({ hasParent }) => !hasParent],
  ['no-tests', ({ files }) => files.tests === 0],
  ['only-tests', ({ files }) => files.source === 0],
  ['too-large', ({ files }) => files.all > MAX_REPLAYED_FILES],
  ['no-request', ({ hasRequest }) => !hasRequest],
];

export function screenChange(change: ChangeSummary): PassedOverReason | null {
  return SCREENS.find(([, applies]) => applies(change))?.[0] ?? null;
}

const REPEATS = { least: 3, most: 10, withinSeconds: 3 };

/**
 * Says whether the tests should run once more on one commit, to see if they are flaky. Unless a
 * number is `wanted`, quick tests get more runs than slow ones.
 */
export function needsAnotherRun(runs: CheckRun[], wanted: number | null): boolean {
  const neverEnded = runs.some(({ exitStatus }) => exitStatus === null);
  if (neverEnded || isMixed(runs)) return false;
  if (wanted !== null) return runs.length < wanted;
  const seconds = runs.reduce((sum, run) => sum + run.seconds, 0);
  const isQuick = seconds < REPEATS.withinSeconds;
  return runs.length < (isQuick ? REPEATS.most : REPEATS.least);
}

/** The change's tests must fail every time before it, and pass every time after it. */
export function screenRuns(side: 'before' | 'after', runs: CheckRun[]): PassedOverReason | null {
  if (runs.some(({ cause }) => cause === 'set-up')) return 'set-up';
  if (isMixed(runs)) return 'flaky';
  const passes = runs.every(({ result }) => result === 'passed');
  if (side === 'before') return passes ? 'passes-before' : null;
  return passes ? null : 'fails-after';
}

function isMixed(runs: CheckRun[]): boolean {
  return new Set(runs.map(({ result }) => result)).size > 1;
}
