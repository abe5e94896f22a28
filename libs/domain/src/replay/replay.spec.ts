import { describe, expect, it } from 'vitest';
import { requestFrom } from './request.js';
import { needsAnotherRun, screenChange, screenRuns } from './selection.js';
import { chanceOfSplit, passRateInterval } from './statistics.js';
import { isTestConfiguration } from './test-configuration.js';

describe('the request for a past change', () => {
  it.each([
    ['a squash', ['Count pages from 1 (#12)\n\nPage 2 was empty.\n\nCo-authored-by: a <a@b.c>\n']],
    [
      "GitHub's merge",
      ['Merge pull request #12 from a/b\n\nCount pages from 1', 'Page 2 was empty.'],
    ],
    [
      "GitLab's merge",
      [
        "Merge branch 'b' into 'main'\n\nCount pages from 1\n\nSee merge request a/shop!12",
        'Count pages from 1',
        'Page 2 was empty.',
      ],
    ],
    [
      "Gitea's merge",
      [
        "Merge pull request 'Count pages from 1' (#12) from b into main\n\nReviewed-on: https://git.example/a/shop/pulls/12",
        'Page 2 was empty.',
      ],
    ],
    [
      "git's merge",
      ["Merge branch 'b'\n\n# Conflicts:\n#\ta.js", 'Count pages from 1', 'Page 2 was empty.'],
    ],
    [
      'a backport',
      ['Count pages from 1\r\n\r\nPage 2 was empty.\r\n(cherry picked from commit abc)'],
    ],
  ])('has the words of %s, and nothing that leads to the finished change', (_kind, messages) => {
    expect(requestFrom(messages)).toBe('Count pages from 1\n\nPage 2 was empty.');
  });

  it('needs two words, in any language', () => {
    const messages = ['wip', 'fix (#3)', "Merge branch 'b'", '修复分页错误', 'Merge sorted lists'];
    expect(messages.map((message) => requestFrom([message]))).toEqual([
      ...[null, null, null],
      ...messages.slice(3),
    ]);
  });
});

describe('a case', () => {
  const run = (result, more) => ({ result, cause: null, exitStatus: 0, seconds: 5, ...more });
  const [passed, failed] = [run('passed'), run('failed')];

  it('changes both tests and source, in at most 50 files', () => {
    const screen = (all, tests, source) =>
      screenChange({ hasParent: true, hasRequest: true, files: { all, tests, source } });
    expect([screen(50, 1, 49), screen(51, 1, 50), screen(1, 0, 1), screen(2, 1, 0)]).toEqual([
      null,
      'too-large',
      'no-tests',
      'only-tests',
    ]);
  });

  it.each([
    ['before', [failed, run('failed', { cause: 'load' })], null],
    ['before', [passed, passed], 'passes-before'],
    ['before', [failed, passed], 'flaky'],
    ['before', [run('failed', { cause: 'set-up' })], 'set-up'],
    ['after', [passed, passed], null],
    ['after', [failed, failed], 'fails-after'],
    ['after', [passed, passed, failed], 'flaky'],
  ])('fails every time before, and passes every time after (%#)', (side, runs, reason) => {
    expect(screenRuns(side, runs)).toBe(reason);
  });

  it('has its tests run three times, or more if they are quick, until they disagree or hang', () => {
    const count = (next, wanted = null) => {
      const runs = [];
      do runs.push(next(runs.length));
      while (needsAnotherRun(runs, wanted));
      return runs.length;
    };
    expect(count(() => passed)).toBe(3);
    expect(count(() => run('passed', { seconds: 0.1 }))).toBe(10);
    expect(count(() => passed, 20)).toBe(20);
    expect(count((at) => (at === 0 ? passed : failed))).toBe(2);
    expect(count(() => run('failed', { cause: 'timeout', exitStatus: null }))).toBe(1);
  });

  it("has its runner's configuration put back, and whatever could stand in for the runner", () => {
    const configuration =
      `vitest.config.ts web/jest.config.base.js vitest.workspace.json .mocharc.yml
      karma.conf.js tsconfig.build.json src/setupTests.ts pytest.ini pytest.py pytest/__main__.py
      src/sitecustomize.py evil.dist-info/entry_points.txt Makefile GNUmakefile .config/nextest.toml
      node_modules/.bin/vitest node_modules .venv/bin/python a/__pycache__/b.pyc`.split(/\s+/);
    const source = ['src/config.ts', 'app.config.js', 'src/pytest_plugin.py', 'src/manager.py'];
    expect([...configuration, ...source].filter(isTestConfiguration)).toEqual(configuration);
  });
});

describe('a score', () => {
  it("has Wilson's interval", () => {
    const percents = (passed, cases) =>
      passRateInterval(passed, cases).map((share) => Math.round(share * 1000) / 10);
    expect(percents(7, 10)).toEqual([39.7, 89.2]);
    expect(percents(0, 20)).toEqual([0, 16.1]);
    expect(percents(10, 10)).toEqual([72.2, 100]);
    expect(percents(0, 0)).toEqual([0, 100]);
  });

  it('differs from another by chance as often as a fair coin would', () => {
    expect([chanceOfSplit(0, 0), chanceOfSplit(3, 3), chanceOfSplit(6, 0)]).toEqual([1, 1, 2 / 64]);
    expect(chanceOfSplit(2, 8)).toBeCloseTo((2 * (1 + 10 + 45)) / 1024, 10);
  });
});
