import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { superagent } from '../world/processes.js';
import { ASK, bash, inOrder, report } from '../world/scripts.js';
import { REQUEST, startWorld, TOKEN } from '../world/world.js';

function commandsOf(world) {
  const env = {
    SUPERAGENT_URL: world.urlOf('engine'),
    SUPERAGENT_ADMIN_TOKEN: TOKEN,
    SUPERAGENT_STATE_DIR: world.directory,
  };
  const start = (args, more) => superagent(args, { ...env, ...more });
  const run = (...args) => start(args).exited;
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
  return { start, run, json };
}

const failure = (message) => ({ exitCode: 1, stdout: '', stderr: expect.stringMatching(message) });

it('lists, follows and steers a Ticket, and exits 1 with the reason when it is refused', async () => {
  const world = await startWorld();
  const { start, run, json } = commandsOf(world);
  await world.works(
    { ...bash(String.raw`printf 'red\033[31m'`), text: 'Look\u001b[2J' },
    report('waiting', 'Undecided.', { question: 'Which size?', choices: ['5', '10'] }),
  );
  const following = start(['logs', '1', '-f']);
  await following.prints(/says +Look\[2J[^]*gave +red$/m);
  expect((await run('tickets')).stdout).toMatch(
    /^ID .*\n1 +Awaiting answer +demo\/shop .* Fix the/,
  );
  expect((await run('tickets', '1')).stdout).toMatch(/Which size\?\s+- 5[^]*superagent say 1/);
  expect(await run('retry', '1')).toMatchObject(failure(/\w+/));

  world.scripts.executor = inOrder(
    report('failed', 'It broke.', { withdrawQuestion: true }),
    report('blocked', 'No access.'),
  );
  expect((await run('say', '1', 'seven,', '七个')).exitCode).toBe(0);
  await following.prints(/seven, 七个[^]*It broke/);
  await world.settled();
  expect((await json('retry', '1')).assignments).toHaveLength(2);
  await following.prints(/No access/);
  expect((await run('stop', '1')).stdout).toBe('Ticket 1 is stopped.');
  const { exitCode, stdout, stderr } = await following.exited;
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.stringMatching(/stopped$/) });
  expect(stdout).not.toContain('\u001b');
  expect(await json('logs', '1')).toMatchObject({
    items: (await world.get('/tickets/1/transcript')).items,
  });

  expect((await json('pause', '--hard')).pause).toMatchObject({ hard: true });
  expect(await json('resume')).toEqual({ pause: null });
  expect((await run('usage')).stdout).toMatch(/in 5 model calls[^]* github:maintainer/);
  expect(await run('logs', '9', '-f')).toMatchObject(failure(/^There is no Ticket 9\.$/));
  expect(await start(['tickets'], { SUPERAGENT_ADMIN_TOKEN: 'wrong' }).exited).toMatchObject(
    failure(/refuses the token/),
  );
  await world.stop('engine');
  expect(await run('tickets', '--json')).toMatchObject(failure(/does not answer at/));
  await world.start('engine');
}, 120_000);

it('says what became of a comment and why, or why it was never received', async () => {
  const world = await startWorld();
  const { run } = commandsOf(world);
  await world.works(ASK);
  await world.outsider.opens(REQUEST);
  await world.settled();
  const [accepted, rejected] = await world.triggers();

  expect((await run('why', accepted.url)).stdout).toMatch(
    /from maintainer[^]*Router: accept[^]*Ticket +1, Fix the pagination/,
  );
  const { stdout } = await run('why', rejected.url);
  expect(stdout).toMatch(/Rejected by the Gate\nWhy +outsider is not on the allowlist/);
  expect(stdout).not.toContain('maintainer');
  expect(await run('why', `${world.github.url}/demo/blog/issues/1`)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('does not listen to demo/blog'),
  });
}, 120_000);

it('lists observed work, and accepts or dismisses it', async () => {
  const world = await startWorld();
  const { run } = commandsOf(world);
  const { value } = await world.get('/settings/sources');
  await world.configure('sources', {
    github: { ...value.github, scopes: { issues: 'everything' } },
  });
  world.scripts.executor = () => ASK;
  for (const word of ['shpo', 'teh']) {
    await world.maintainer.opens(`The README says "${word}". Please fix that.`);
    await world.settled();
  }

  const { stdout } = await run('observed');
  const [newer, older] = [...stdout.matchAll(/^Eval (\d+):/gm)].map(([, id]) => id);
  expect(stdout).toMatch(/Said +The README says "teh"[^]*"shpo"/);
  expect((await run('accept', older)).stdout).toBe(
    `Eval ${older} is accepted as Ticket ${(await world.tickets())[0].id}.`,
  );
  expect((await run('dismiss', newer)).stdout).toBe(`Eval ${newer} is dismissed.`);
  expect(await run('accept', newer)).toMatchObject(failure(/admin dismissed it/));
}, 120_000);

it('applies a settings file however it was saved, and all of it or none', async () => {
  const world = await startWorld({ services: ['engine'] });
  const { run, json } = commandsOf(world);
  const file = join(world.directory, 'settings.yaml');
  const apply = (text, ...args) => (
    writeFileSync(file, text),
    run('settings', 'apply', file, ...args)
  );
  const untouched = await world.get('/settings');

  await run('settings', 'export', file);
  expect((await apply(readFileSync(file))).stdout).toBe('Nothing changes.');

  const clean = `policy:
  mode: off
  github:
    allowlist: [octocat, "0123"]
prompts:
  scope: |
    One line.
    第二行。
`;
  const wrong = await apply(`${clean}execution:\n  maxSlots: 0\n  slotsPerReplic: 2\nsource: {}\n`);
  expect(wrong.exitCode).toBe(1);
  expect(wrong.stderr.replaceAll(file, '').split('\n')).toEqual([
    expect.stringMatching(/^:10: execution\.maxSlots: /),
    ':11: execution.slotsPerReplic: There is no such setting. Did you mean slotsPerReplica?',
    ':12: source: There is no such group. Did you mean sources?',
    'Nothing was saved.',
  ]);
  expect(await apply('policy:\n\tmode: auto\n  outsiders: ignore\n')).toMatchObject(
    failure(/:2: Tabs/),
  );
  expect(await apply(Buffer.from(`\uFEFF${clean}`, 'utf16le'))).toMatchObject(failure(/UTF-8/));
  expect((await apply(clean, '--dry-run')).stdout).toMatch(
    /^policy\.mode\n {2}- "observe"\n {2}\+ "off"\n[^]*\nThere are no stored Triggers to try it on\.\nNot saved\.$/,
  );
  expect(await world.get('/settings')).toEqual(untouched);

  const typed = clean.replace('octocat, "0123"', 'OctoCat, 0123').replaceAll('\n', '\r\n');
  expect((await apply(`\uFEFF# Ours\r\n${typed}`)).stdout).toMatch(/Saved\.$/);
  expect((await apply(clean)).stdout).toBe('Nothing changes.');
  expect(await json('settings', 'export')).toMatchObject({
    sources: untouched.settings.sources.value,
    policy: { mode: 'off', github: { allowlist: ['octocat', '0123'] } },
    prompts: { scope: 'One line.\n第二行。', delivery: null },
  });
  expect((await world.get('/audit?q=admin')).total).toBe(1);
}, 120_000);

it("shows each person's open Tickets against the limit", async () => {
  const world = await startWorld();
  const { run } = commandsOf(world);
  await world.works(ASK);
  expect((await run('requesters')).stdout).toMatch(/^1 of 10 +0 +0 +0 +github:\d+ +maintainer$/m);
  expect((await run('tickets', '--requester', 'github:0')).stdout).toBe('No Tickets.');
});

it("allows a host for a Ticket's repository, and refuses what is not a host", async () => {
  const world = await startWorld();
  const { run } = commandsOf(world);
  await world.works(ASK);
  expect((await run('allow', '1', 'https://files.corp.test')).stderr).toContain('Write one host');
  expect((await run('allow', '1', 'files.corp.test')).exitCode).toBe(0);
  expect((await world.get('/settings/execution')).value.repositories).toMatchObject([
    { name: 'demo/shop', allowedHosts: ['files.corp.test'] },
  ]);
});
