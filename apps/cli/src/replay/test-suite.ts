/** Works out how a change's tests are run, and which files the agent may not decide. */
import { matchesGlob } from 'node:path';
import { isNamedAsTest, isTestConfiguration, isTestFile, pathsNamedIn } from '#domain';
import {
  at,
  detectProjects,
  isSetUpInput,
  likelyTests,
  quote,
  tryParse,
  type CommitFiles,
} from '#workspace';

const MAKE_TEST_RECIPE = /^test\s*:.*((?:\n\t.*)*)/m;

/** `globs` come from the repository's `testFiles` setting. */
export function isTest(path: string, globs: string[]): boolean {
  return isTestFile(path) || globs.some((glob) => matchesGlob(path, glob));
}

export function belongsToTests(path: string, globs: string[]): boolean {
  return isTest(path, globs) || isTestConfiguration(path) || isSetUpInput(path);
}

/** Lists the commands to try on a change: the one that was `named`, or else those that set-up finds. */
export async function testCommands(
  files: CommitFiles,
  named: string | null,
  changedTests: string[],
): Promise<string[]> {
  if (named === null) return (await likelyTests(await detectProjects(files), files)).map(uncached);
  const present = changedTests.filter((path) => files.has(path));
  // A runner may refuse a fixture or a helper, so those are given only if there is nothing else.
  const runnable = present.some(isNamedAsTest) ? present.filter(isNamedAsTest) : present;
  const words = runnable.map((path) => quote(path.startsWith('-') ? `./${path}` : path));
  return [named.replaceAll('{tests}', () => words.join(' '))];
}

/** Go and Gradle would repeat a pass from their caches, which hides a flaky test. */
function uncached(command: string): string {
  return command
    .replace(/\bgo test /, '$&-count=1 ')
    .replace(/(\bgradlew? .*) test$/, '$1 cleanTest test');
}

/** Lists the files that a command may run the tests through, directly or by a package or make script. */
export async function runnerScripts(files: CommitFiles, command: string): Promise<Set<string>> {
  const named = pathsNamedIn([command]);
  const scripts = at(tryParse(JSON.parse, await files.text('package.json')), 'scripts') ?? {};
  const called = Object.entries(scripts).flatMap(([name, script]) =>
    name.includes('test') || named.has(name) ? String(script) : [],
  );
  const [, recipe = ''] = MAKE_TEST_RECIPE.exec(await files.text('Makefile')) ?? [];
  return pathsNamedIn([command, recipe, ...called]);
}
