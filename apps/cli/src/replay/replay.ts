import { join } from 'node:path';
import { SetupError } from '#contracts';
import { readEnvironment, VARIABLES } from '#service';
import { quote } from '#workspace';
import { AskSettings } from '../ask/settings.js';
import { askDirectory, isHeldByAnother, lockStateDirectory } from '../ask/state.js';
import { requireGit } from '../host.js';
import type { Lifetime } from '../lifetime.js';
import { withSaved } from '../local/saved-environment.js';
import { Agent } from './agent.js';
import { compareRuns, describeComparison } from './compare.js';
import { History } from './history.js';
import { checkModels } from './models.js';
import { newRun, resumedRun } from './new-run.js';
import type { ReplayOptions } from './options.js';
import { Progress } from './progress.js';
import { Replayer } from './replayer.js';
import { describeRun, NOT_ISOLATED } from './report.js';
import { Runs, type Run } from './runs.js';
import { resultOf } from './scores.js';
import { removeCode, Workbench } from './workbench.js';

const EXIT_CODES = { finished: 0, 'over-budget': 2, stopped: 130 };

/** Scores models on a repository's past changes. Progress goes to stderr, and the result to stdout. */
export async function replay(
  revisions: string[],
  options: ReplayOptions,
  lifetime: Lifetime,
): Promise<void> {
  if (revisions.length > 0 && (options.resume ?? options.casesFrom ?? options.compare))
    throw new SetupError('An earlier run has its cases already, so leave out the revisions.');
  const { stateDirectory } = readEnvironment(process.env, {
    stateDirectory: VARIABLES.stateDirectory,
  });
  const directory = join(stateDirectory, 'replay');
  const runs = new Runs(directory);
  if (options.compare) {
    compare(runs, options.compare, options.json);
    return;
  }

  process.exitCode = EXIT_CODES.stopped;
  await requireGit();
  if (isHeldByAnother(directory))
    throw new SetupError(
      'Another `superagent replay` is running. Wait for it, or set SUPERAGENT_STATE_DIR to another directory.',
    );
  await lockStateDirectory(directory, lifetime);
  // This runs after the services have stopped, since they are started later.
  for (const one of [directory, askDirectory(directory)]) lifetime.onEnd(() => removeCode(one));

  const { run, history } = await openRun(revisions, options, runs, lifetime.signal);
  const file = await AskSettings.read(directory, { settings: run.settingsFile ?? undefined });
  const { groups, notes } = await file.forRepository(history.root);
  const env = withSaved(process.env);
  if (!options.resume && !options.dryRun) {
    const { model } = readEnvironment(env, { model: VARIABLES.model });
    run.models = [...new Set(options.model ?? [groups.execution.model.name ?? model])];
  }
  const bench = await Workbench.open({ directory, history, groups }, env, lifetime.signal);
  const unpriced = (await checkModels(run.models, bench.settings, bench.env)).join(', ');
  if (unpriced && options.budget)
    throw new SetupError(
      `--budget cannot be kept, because no prices are known for ${unpriced}. In a --settings file, set execution.model.prices, or evaluation.model.prices for the Router's.`,
    );

  runs.save(run);
  try {
    using progress = new Progress(run);
    progress.say(`Run ${run.id}`, `${history.root}, with ${run.models.join(', ') || 'no model'}`);
    for (const note of notes) progress.say('Settings', note);
    if (unpriced)
      progress.say('Note', `No prices are known for ${unpriced}, so only tokens are limited.`);
    if (bench.checker.sandbox.kind === 'none') progress.say('Note', NOT_ISOLATED);
    const startAgent = (): Promise<Agent> => Agent.start(bench, file, lifetime);
    await new Replayer(run, runs, bench, progress, startAgent).finish();
  } finally {
    console.error('');
    console.log(options.json ? JSON.stringify(resultOf(run)) : describeRun(run));
  }
  if (!options.json && run.cases.some(({ attempts }) => attempts.length > 0))
    console.error(
      `To read a transcript: SUPERAGENT_STATE_DIR=${quote(directory)} superagent logs TICKET --ask`,
    );
  process.exitCode = run.cases.length === 0 ? 1 : EXIT_CODES[run.status];
}

/** A run that builds on an earlier one keeps its repository, wherever the command is run from. */
async function openRun(
  revisions: string[],
  options: ReplayOptions,
  runs: Runs,
  signal: AbortSignal,
): Promise<{ run: Run; history: History }> {
  const { resume, casesFrom, repo } = options;
  const named = resume === true ? undefined : (resume ?? casesFrom);
  const history = await History.open(named ? runs.read(named).repository : repo, signal);
  const run = resume
    ? resumedRun(named ? runs.read(named) : runs.lastOf(history.root), options)
    : await newRun(revisions, options, { history, runs });
  return { run, history };
}

function compare(runs: Runs, [first, second, ...more]: number[], json?: boolean): void {
  if (!first || !second || first === second || more.length > 0)
    throw new SetupError('Give --compare the numbers of two runs, such as: --compare 1 2');
  const comparison = compareRuns(runs.read(first), runs.read(second));
  console.log(json ? JSON.stringify(comparison) : describeComparison(comparison));
}
