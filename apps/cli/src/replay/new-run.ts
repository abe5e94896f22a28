import { resolve } from 'node:path';
import { SetupError } from '#contracts';
import type { History } from './history.js';
import { DEFAULTS, type ReplayOptions } from './options.js';
import type { Run, Runs } from './runs.js';

/** Makes the record of a run that has not begun. It has no models yet, and is not saved. */
export async function newRun(
  revisions: string[],
  options: ReplayOptions,
  { history, runs }: { history: History; runs: Runs },
): Promise<Run> {
  if (options.test?.trim() === '') throw new SetupError('Give --test a command.');
  if (options.settings === '-')
    throw new SetupError('Give --settings a file, which a resumed run can read again.');
  const earlier = options.casesFrom ? runs.read(options.casesFrom) : null;
  if (earlier?.cases.length === 0) throw new SetupError(`Run ${earlier.id} has no cases.`);
  return {
    id: runs.nextId(),
    repository: history.root,
    status: 'stopped',
    models: [],
    count: earlier?.cases.length ?? options.count ?? DEFAULTS.count,
    test: options.test ?? null,
    repeats: options.repeats ?? null,
    minutes: options.minutes ?? DEFAULTS.minutes,
    settingsFile: options.settings ? resolve(options.settings) : (earlier?.settingsFile ?? null),
    budget: options.budget ?? DEFAULTS.budget,
    cost: 0,
    isolated: true,
    candidates: earlier ? [] : await history.list(revisions.length > 0 ? revisions : ['HEAD']),
    cases: earlier?.cases.map((one) => ({ ...one, attempts: [] })) ?? [],
    passedOver: [],
  };
}

/** Opens a run again. An attempt that ended in an error gets another try. */
export function resumedRun(run: Run, { budget = run.budget }: ReplayOptions): Run {
  const cases = run.cases.map((one) => ({
    ...one,
    attempts: one.attempts.filter(({ result }) => result !== 'error'),
  }));
  return { ...run, status: 'stopped', budget, cases };
}
