import { expect, it } from 'vitest';
import { runnerScripts, testCommands } from './test-suite.js';

const filesOf = (texts) => ({
  paths: Object.keys(texts),
  has: (path) => path in texts,
  text: async (path) => texts[path] ?? '',
});

it("finds each language's test command, and keeps it from answering out of a cache", async () => {
  const files = filesOf({ 'api/pyproject.toml': '', 'go.mod': '', 'build.gradle': '' });
  expect(await testCommands(files, null, [])).toEqual([
    'go test -count=1 ./...',
    'gradle --no-daemon --console=plain cleanTest test',
    'cd ./api && python -m pytest',
  ]);
});

it('gives a named command the tests that a runner can take, each as one word', async () => {
  const files = filesOf({
    'tests/test_a $(b).py': '',
    'tests/conftest.py': '',
    'tests/c.json': '',
  });
  expect(await testCommands(files, 'pytest {tests}', [...files.paths, 'test_gone.py'])).toEqual([
    "pytest 'tests/test_a $(b).py'",
  ]);
});

it('finds the scripts that run the tests, and not those that run the product', async () => {
  const scripts = { pretest: './ci/prepare.sh', start: 'node server.js' };
  const files = filesOf({
    'package.json': JSON.stringify({ scripts }),
    Makefile: 'test:\n\t@ci/all.sh\nrun:\n\tpython app.py',
  });
  const found = await runnerScripts(files, 'sh check.sh');
  const paths = ['check.sh', 'ci/prepare.sh', 'ci/all.sh', 'server.js', 'app.py'];
  expect(paths.filter((path) => found.has(path))).toEqual(paths.slice(0, 3));
});
