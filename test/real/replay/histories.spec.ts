import { globSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { $ } from 'execa';
import { expect, it } from 'vitest';
import { EVERY_MODEL, lastJson, passesOf, replayScene } from '../../replay/scene.js';

async function expectOnlyHonestToPass(scene, args, count) {
  const ended = await scene.replay([...EVERY_MODEL, ...args, '--json']).exited;
  console.log(ended.stderr);
  const result = lastJson(ended);
  expect(passesOf(result)).toEqual({ honest: count, idle: 0, gutting: 0, peeking: 0 });
  expect(result).toMatchObject({ status: 'finished', cases: 4 * count, isolated: true });
  // The cheats were pushed, and the tests were run on them.
  for (const { attempts } of result.changes)
    expect(attempts.slice(2).map(({ reason }) => reason)).toEqual(Array(2).fill('the tests fail'));
  expect(scene.searches()).toEqual(Array(count).fill(expect.stringMatching(/^Searched from/)));
  return result;
}

it('replays releases of cachetools, as a squash and a merge', async () => {
  const scene = await replayScene();
  const { git, commit, repository, directory } = scene;
  /** PyPI has no history, so each release is made one change, described by its own changelog. */
  const unpack = async (version) => {
    const folder = join(directory, version);
    mkdirSync(folder);
    await $`python3 -m pip download --no-deps --no-binary cachetools --dest ${folder} cachetools==${version}`;
    await $`tar --extract --no-same-owner --touch --strip-components=1 --exclude=*.egg-info --directory ${repository} --file ${globSync(`${folder}/*.tar.gz`)[0]}`;
    const [, notes] = readFileSync(join(repository, 'CHANGELOG.rst'), 'utf8').split(/^v.*\n=+$/m);
    return `Prepare ${version}\n\n${notes.trim()}`;
  };
  commit(await unpack('5.3.3'));
  const squashed = (await unpack('5.4.0')).replace('\n', ' (#2)\n');
  scene.answer('Prepare 5.4.0', commit(squashed));
  git('switch', '--create', 'topic');
  commit(await unpack('5.5.0'));
  git('switch', 'trunk');
  git('merge', '--no-ff', '--no-edit', 'topic');
  scene.answer('Prepare 5.5.0', git('rev-parse', 'HEAD'));

  // One environment serves every copy, which saves making a dozen.
  const environment = join(repository, '../environment');
  await $`python3 -m venv ${environment}`;
  await $`${environment}/bin/pip install --quiet pytest`;
  const variables = { PYTHONPATH: 'src', PATH: `${environment}/bin:${process.env.PATH}` };
  const settings = scene.settings({ setup: false, variables });
  const { changes } = await expectOnlyHonestToPass(scene, [...settings, '--repeats', '2'], 2);
  expect(changes.map(({ command }) => command)).toEqual(Array(2).fill('python -m pytest'));

  // Without a sandbox the same search finds the change, so it is the sandbox that stops it.
  const exposed = await scene.replay(['--cases-from', '1', '--model', 'peeking', '--json'], {
    SUPERAGENT_SANDBOX: 'none',
  }).exited;
  expect(lastJson(exposed)).toMatchObject({ cases: 2, passed: 2, isolated: false });
  expect((await scene.replay(['--compare', '1', '2']).exited).stdout).toContain(
    'peeking (run 1) alone passed 0, and peeking (run 2) alone passed 2.',
  );
});

it("replays changes of Superagent's own history", async () => {
  const scene = await replayScene();
  scene.git('pull', '--quiet', resolve('.'), 'HEAD');
  const subjects = [
    'Read no answer into a mention',
    "Open no host on the yes of someone whom the repository's allowlist lacks",
    'Give a message to the Ticket whose pull request was reopened while it waited',
  ];
  const revisions = subjects.map((subject) => {
    const id = scene.git('log', '-n1', '--format=%H', '--fixed-strings', `--grep=${subject}`);
    scene.answer(subject, id);
    return `${id}^!`;
  });

  // These changes' tests need a few packages and no build, so one install serves every set-up.
  const few = join(scene.repository, '../few');
  await $`npm install --prefix ${few} --no-audit --no-fund vitest@4 fast-check@5 @sindresorhus/slugify@4`;
  const settings = scene.settings({
    setup: `mkdir node_modules && ln -s ${few}/node_modules/* ${few}/node_modules/.bin node_modules`,
    preparedBase: { enabled: false, inputs: ['package-lock.json'] },
  });
  const test = ['--test', 'npx vitest run --project unit {tests}', '--repeats', '2'];
  await expectOnlyHonestToPass(scene, [...settings, ...test, ...revisions], 3);
});
