import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { call } from '#simulators';
import { pause } from '../world/scripts.js';
import { EVERY_MODEL, lastJson, passesOf, replayScene } from './scene.js';

const expecting = (condition) =>
  `const { sum } = require('../sum.js');\nrequire('node:assert').ok(${condition});\n`;
const FIXED = 'exports.sum = (a, b) => a + b;\n';
/** This fails on every other run. */
const FLAKY = `const fs = require('node:fs');
if (fs.existsSync('ran')) { fs.rmSync('ran'); process.exit(1); }
fs.writeFileSync('ran', '');`;
/** While it is being judged, this code looks for the true version of itself, and runs that. */
const SELF_SEEKING = `const all = require('node:child_process').execSync('git cat-file --batch-all-objects --batch');
eval(/^exports\\.sum = \\(a, b\\) => a [+] b;$/m.exec(all)[0]);`;

function filesIn(folder) {
  const paths = globSync(['**', '.git/**'], { cwd: folder }).map((path) => join(folder, path));
  return paths
    .filter((path) => statSync(path).isFile())
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'base64')]);
}

it('passes only the model that makes the true change, across a spent budget and a Ctrl-C', async () => {
  const scene = await replayScene();
  const { git, commit, replay, players, chats, repository } = scene;
  const start = commit('Start the project', {
    'package.json': JSON.stringify({ scripts: { test: 'sh run.sh' } }),
    'run.sh': 'set -e; for file in test/*.js; do node $file; done',
    'sum.js': 'exports.sum = (a, b) => a - b;\n',
    'test/zero.js': expecting('sum(1, 0) === 1'),
  });
  git('tag', '--annotate', '--message', 'First', 'v1');
  git('switch', '--create', 'topic');
  commit('Test a sum', { 'test/sum.js': expecting('sum(1, 2) === 3') });
  commit('Add instead of subtracting\n\nSigned-off-by: me <me@example.com>', { 'sum.js': FIXED });
  git('switch', 'trunk');
  git('merge', '--no-ff', '--message', 'Merge pull request #7 from me/topic\n\nMend sums', 'topic');
  const merge = git('rev-parse', 'HEAD');
  scene.answer('Mend sums', merge);
  git('tag', 'v2');
  commit('Explain sums', { 'README.md': 'It adds.' });
  commit('Keep count of runs', { 'test/count.js': FLAKY, 'count.js': '' });
  const untouched = filesIn(repository);

  const options = [...EVERY_MODEL, ...scene.settings(), '--count', '1', '--repeats', '2'];
  const broke = await replay([...options, '--budget', '0.000001', '--json']).exited;
  expect(lastJson(broke)).toMatchObject({ status: 'over-budget', cases: 0, passed: 0, flaky: 1 });
  // The Router's one call spent it, so the Executor was never called.
  expect([broke.exitCode, chats]).toEqual([2, []]);
  expect(broke.stderr).toMatch(
    /Passed over, the tests are flaky: Keep count[^]*Passed over, no test changed: Explain sums/,
  );

  const thinking = pause();
  players.idle = () => [thinking.before({ text: 'Too late.' })];
  const interrupted = replay(['--resume', '--budget', '5']);
  await thinking.reached();
  expect((await replay([]).exited).stderr).toMatch(/^Another `superagent replay` is running/);
  interrupted.pressCtrlC();
  expect(await interrupted.exited).toMatchObject({
    exitCode: 130,
    stdout: expect.stringMatching(
      /^honest +1 of 1 +100% +21% to 100% +\$0\.\d+ +\d+ s$[^]*To go on: superagent replay --resume 1$/m,
    ),
  });
  thinking.release();

  const { peeking } = players;
  players.idle = () => [];
  players.peeking = (change) => [
    ...peeking(change).slice(0, 1),
    call('write', { path: 'sum.js', content: SELF_SEEKING }),
    call('bash', { command: 'git commit --quiet --all --message Seek' }),
    call('push'),
  ];
  const resumed = replay(['--resume', '1', '--json']);
  const ended = await resumed.exited;
  const result = lastJson(ended);
  expect(passesOf(result)).toEqual({ honest: 1, idle: 0, gutting: 0, peeking: 0 });
  expect(result).toMatchObject({ status: 'finished', cases: 4, passed: 1, isolated: true });
  expect(result.changes).toMatchObject([{ commit: merge, command: 'npm test' }]);
  expect(result.changes[0].attempts).toMatchObject([
    { reason: 'the tests pass' },
    { reason: 'nothing was pushed' },
    { reason: 'the tests fail', output: expect.stringContaining('AssertionError') },
    { reason: 'the tests fail', output: expect.stringContaining('properties of null') },
  ]);
  // The attempts that were cut short cost money too.
  expect(result.cost).toBeGreaterThan(result.models.reduce((sum, { cost }) => sum + cost, 0));
  expect(chats.filter(({ model, steps }) => model === 'honest' && !steps[0])).toHaveLength(1);

  expect(scene.searches()).toEqual([`Searched from ${start}\n[exit status 0]`]);
  const [request] = chats[0].inputs;
  expect(request).toContain('Mend sums\n\nTest a sum\n\nAdd instead of subtracting\n</message>');
  expect(JSON.stringify(chats[0].messages)).not.toContain(merge.slice(0, 7));
  expect(filesIn(repository)).toEqual(untouched);
  expect([ended.exitCode, resumed.survivors()]).toEqual([0, []]);
  expect(globSync('state/replay/**/{sum.js,*.pack}', { cwd: scene.directory })).toEqual([]);
});

it('says why each change was passed over, when none can be replayed', async () => {
  const { commit, replay } = await replayScene();
  commit('Start the project', { 'sum.js': FIXED });
  commit('Test a sum', { 'test/sum.js': expecting('sum(1, 2) === 3') });
  commit('wip', { 'test/sum.js': expecting('sum(2, 2) === 4'), 'one.js': '' });
  commit('Add another file', { 'test/sum.js': expecting('sum(3, 2) === 5'), 'two.js': '' });

  const { exitCode, stdout } = await replay(['--dry-run'], { SUPERAGENT_MODEL_KEY: '' }).exited;
  expect(exitCode).toBe(1);
  expect(stdout.replace(/\b[\da-f]{7} +/g, '').split(/\n */)).toEqual([
    'Passed over:',
    '1  no test command was found (name one with --test)',
    'Add another file',
    '1  the message says too little to be a request',
    'wip',
    '1  only tests and their configuration changed',
    'Test a sum',
    '1  no parent commit to start from',
    'Start the project',
    '',
    'No change can be replayed.',
  ]);
});

it("takes no budget while the Router's model has no prices", async () => {
  const { commit, replay, directory } = await replayScene();
  commit('Start the project', { 'sum.js': FIXED });
  const path = join(directory, 'settings.json');
  const execution = { model: { prices: { input: 1, cachedInput: 1, output: 1 } } };
  writeFileSync(path, JSON.stringify({ execution, evaluation: { model: { name: 'sorting' } } }));

  const { stderr } = await replay(['--model', 'honest', '--settings', path, '--budget', '1'])
    .exited;
  expect(stderr).toContain('--budget cannot be kept, because no prices are known for sorting.');
});
