import { repositorySettings } from '#contracts';
import { screenChange } from '#domain';
import { CommitFiles } from '#workspace';
import type { Change } from './history.js';
import { Judge, type Refusal } from './judge.js';
import type { Run } from './runs.js';
import { belongsToTests, isTest, testCommands } from './test-suite.js';
import type { Workbench } from './workbench.js';

/** Finds a command whose tests fail before a change and pass after it, or says why there is none. */
export async function select(
  bench: Workbench,
  { commit, parent, request, paths }: Change,
  { test, repeats }: Pick<Run, 'test' | 'repeats'>,
  onCommand: (command: string) => void,
): Promise<Refusal | { command: string; judge: Judge }> {
  const { history, settings } = bench;
  const { testFiles, check } = repositorySettings(settings.shared, history.root);
  const tests = paths.filter((path) => isTest(path, testFiles));
  const source = paths.filter((path) => !belongsToTests(path, testFiles));
  const reason = screenChange({
    hasParent: parent !== null,
    hasRequest: request !== null,
    files: { all: paths.length, tests: tests.length, source: source.length },
  });
  if (reason) return { reason, output: '' };

  const files = await CommitFiles.at(history.repository.path, commit);
  const refusals: Refusal[] = [];
  for (const command of await testCommands(files, test ?? check, tests)) {
    onCommand(command);
    const judge = await Judge.open(bench, commit, command);
    const refusal = await judge.qualify(repeats);
    if (!refusal) return { command, judge };
    refusals.push({ ...refusal, output: `$ ${command}\n${refusal.output}`.trimEnd() });
    // Another command may run the same tests, and be lucky.
    if (refusal.reason === 'flaky') break;
  }
  // In a repository of several languages, the other languages' tests pass before any change.
  const telling = refusals.findLast((refusal) => refusal.reason !== 'passes-before');
  return telling ?? refusals[0] ?? { reason: 'no-command', output: '' };
}
