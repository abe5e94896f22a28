import { chmodSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { call, demoScript, ModelSimulator, sampleShop } from '#simulators';
import { GIT_ENV } from '#workspace';
import { processesWith, superagent } from '../world/processes.js';
import { bash, inOrder, report } from '../world/scripts.js';

async function setUp() {
  const directory = mkdtempSync('/tmp/ask-');
  chmodSync(directory, 0o755);
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const repository = join(directory, 'my shop');
  for (const [path, content] of Object.entries(sampleShop())) {
    mkdirSync(dirname(join(repository, path)), { recursive: true });
    writeFileSync(join(repository, path), content);
  }
  const git = (...args) =>
    execaSync('git', ['-c', 'user.name=me', '-c', 'user.email=me@example.com', ...args], {
      cwd: repository,
      env: GIT_ENV,
    }).stdout;
  git('init', '--initial-branch=trunk');
  git('add', '.');
  git('commit', '-m', 'Start');

  const scripts = { router: demoScript, executor: demoScript, probe: demoScript };
  const model = await ModelSimulator.start((chat) => scripts[chat.asker](chat));
  onTestFinished(() => model.close());
  const state = join(directory, 'state');
  const env = {
    SUPERAGENT_STATE_DIR: state,
    SUPERAGENT_MODEL_URL: model.url,
    SUPERAGENT_MODEL_KEY: model.key,
  };
  const ask = (args, more) =>
    superagent(
      ['ask', ...args],
      { ...env, ...more },
      { root: resolve('.'), cwd: join(repository, 'src') },
    );
  return { directory, repository, state, git, scripts, env, ask };
}

it('says that a key is wrong; with a right one leaves the fix as a branch, and the working tree alone', async () => {
  const { ask, git, repository, state } = await setUp();
  const wrong = await ask(['Page 2 is empty.'], { SUPERAGENT_MODEL_KEY: 'planted-wrong-key' })
    .exited;
  expect(wrong).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('API key is invalid'),
  });

  writeFileSync(join(repository, 'README.md'), 'My draft');
  const command = ask(['Page 2 is empty.'], {
    DATABASE_URL: 'postgres://127.0.0.1:1/not-for-this',
  });
  const { exitCode, stdout, stderr } = await command.exited;
  expect(stderr).toMatch(
    /uncommitted[^]*Sandbox +bubblewrap[^]*I will fix[^]*edit src\/paginate\.js/,
  );
  expect({ exitCode, stdout }).toEqual({
    exitCode: 0,
    stdout: expect.stringMatching(
      /^Count pages from 1\. The tests pass\.\n\nBranch: superagent\/\S+$/,
    ),
  });
  const branch = stdout.split(' ').at(-1);
  expect(git('show', `${branch}:src/paginate.js`)).toContain('(page - 1) * size');
  expect(git('status', '--short', '--branch')).toBe('## trunk\n M README.md');
  expect(git('branch', '--format=%(refname:short)')).toBe(`${branch}\ntrunk`);
  for (const folder of ['secrets', 'work', 'tickets', 'caches'])
    expect(statSync(join(state, 'ask', folder)).mode & 0o777).toBe(0o700);
  await expect.poll(command.survivors).toEqual([]);
}, 120_000);

it('leaves a question open when nobody can answer, takes it up again, and asks on a terminal', async () => {
  const { ask, scripts, env, repository } = await setUp();
  scripts.executor = inOrder(
    report('waiting', 'Unsure.', { question: 'Which page?' }),
    report('waiting', 'Nearly.', { question: 'Count from?', choices: ['Zero', 'One'] }),
    ({ inputs }) =>
      report(
        'ready',
        inputs
          .slice(1)
          .map((input) => input.split('\n')[1])
          .join(' '),
      ),
  );
  const first = await ask(['--json', 'A page is empty.']).exited;
  expect([first.exitCode, JSON.parse(first.stdout)]).toEqual([
    2,
    { outcome: 'waiting', ticket: 1, branch: null, message: 'Unsure.\n\nWhich page?' },
  ]);

  const command = `'${process.execPath}' '${resolve('bin/superagent')}' ask --ticket 1 Second.`;
  const terminal = execa('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: repository,
    env,
    reject: false,
  });
  onTestFinished(() => void terminal.kill());
  let screen = '';
  terminal.stdout.on('data', (chunk) => (screen += chunk));
  await expect.poll(() => screen, { timeout: 50_000 }).toMatch(/2\. One\s+Your answer/);
  terminal.stdin.write('2\n');
  expect(await terminal).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Second. One'),
  });
}, 120_000);

it('stops the Ticket on Ctrl-C, and does not take it up at the next request', async () => {
  const { ask, scripts, state } = await setUp();
  const sleeper = `sleep\u0000602.${process.pid}`;
  scripts.executor = inOrder(bash(sleeper.replace('\0', ' ')));
  const command = ask(['--json', 'Page 2 is empty.']);
  await expect.poll(() => processesWith('cmdline', sleeper), { timeout: 50_000 }).not.toEqual([]);
  command.pressCtrlC();
  const { exitCode, stdout } = await command.exited;
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([130, { outcome: 'stopped', ticket: 1 }]);
  await expect.poll(() => [...command.survivors(), ...processesWith('cmdline', state)]).toEqual([]);

  const woken = [];
  scripts.executor = (chat) => (woken.push(chat), report('failed'));
  scripts.router = () =>
    call('route', { action: 'answer', reason: 'It asks.', message: 'I fix\u001b[2J bugs.' });
  expect(await ask(['What do you do?']).exited).toMatchObject({
    exitCode: 0,
    stdout: 'I fix[2J bugs.',
  });
  expect(woken).toEqual([]);
}, 120_000);

it('names what is wrong before it starts anything', async () => {
  const { ask, git, directory } = await setUp();
  const complaint = async (...args) => {
    const { exitCode, stderr } = await ask(...args).exited;
    return `${exitCode} ${stderr}`;
  };
  expect(await complaint([' '])).toMatch(/^1 Say what you want done/);
  expect(await complaint(['Fix it.'], { SUPERAGENT_MODEL_KEY: '' })).toMatch(
    /^1 SUPERAGENT_MODEL_KEY is not set/,
  );
  expect(await complaint(['Fix it.', '--repo', directory])).toMatch(
    /^1 .* is not in a git repository/,
  );
  git('switch', '--detach');
  expect(await complaint(['Fix it.'])).toMatch(/^1 No branch is checked out/);
});
