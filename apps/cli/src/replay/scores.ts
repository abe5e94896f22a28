import { passRateInterval } from '#domain';
import type { Attempt, Case, Run } from './runs.js';

/** Adds up one model's judged attempts. */
export interface Score {
  model: string;
  cases: number;
  passed: number;
  /** This is null if there are no cases. */
  passRate: number | null;
  interval: [low: number, high: number];
  cost: number;
  tokens: number;
  seconds: number;
}

export function judgedAttempt({ attempts }: Case, model: string): Attempt | undefined {
  return attempts.find((one) => one.model === model && one.result !== 'error');
}

export function scoreOf(model: string, cases: Case[]): Score {
  const attempts = cases.flatMap((one) => judgedAttempt(one, model) ?? []);
  const passed = attempts.filter(({ result }) => result === 'passed').length;
  const sum = (field: 'cost' | 'tokens' | 'seconds'): number =>
    attempts.reduce((total, one) => total + one[field], 0);
  return {
    model,
    cases: attempts.length,
    passed,
    passRate: attempts.length > 0 ? passed / attempts.length : null,
    interval: passRateInterval(passed, attempts.length),
    cost: sum('cost'),
    tokens: sum('tokens'),
    seconds: Math.round(sum('seconds')),
  };
}

/** Builds what `--json` prints. `cases` and `passed` count a case once for each model. */
export function resultOf(run: Run): object {
  const { id, repository, status, cost, budget, isolated, cases, passedOver } = run;
  const models = run.models.map((model) => scoreOf(model, cases));
  return {
    run: id,
    repository,
    status,
    cases: models.length > 0 ? models.reduce((sum, one) => sum + one.cases, 0) : cases.length,
    passed: models.reduce((sum, one) => sum + one.passed, 0),
    cost,
    budget,
    flaky: passedOver.filter(({ reason }) => reason === 'flaky').length,
    isolated,
    models,
    changes: cases,
    passedOver,
  };
}
