import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { $ } from 'execa';
import { expect, it } from 'vitest';
import { serve } from '../fence/scene.js';
import { startWorld } from '../world/world.js';
import { doctor } from './doctor.js';

it("fails where a repository's own settings would fail its first Ticket, and leaves nothing behind", async () => {
  const world = await startWorld({ services: ['engine'] });
  const workRoot = join(world.directory, 'root');
  const withSetUp = async (own, env) => {
    await world.configure('execution', { workRoot, repositories: [{ name: 'demo/shop', ...own }] });
    return doctor([], {
      ...world.env,
      DATABASE_URL: world.databaseUrl,
      REDIS_URL: world.redisUrl,
      NPM_TOKEN: 'planted-registry-token',
      ...env,
    });
  };

  expect(
    await withSetUp({
      setup: 'echo "$NPM_TOKEN was refused"; exit 7',
      setupSecrets: ['NPM_TOKEN'],
    }),
  ).toMatchObject({
    exitCode: 1,
    Checkout: expect.stringMatching(
      /^failed: setup exited with status 7:\n\[redacted\] was refused/,
    ),
  });
  expect(await withSetUp({ check: 'npm test' })).toMatchObject({
    exitCode: 0,
    Check: expect.stringMatching(/^warning: `npm test` failed in [^]*would open as a draft/),
    'Set-up': expect.stringMatching(/^ok: [^]*Tools: node [^]*test command is: npm test$/),
    Instructions: 'ok: AGENTS.md',
    Lessons: 'ok: proposed for AGENTS.md',
  });
  const mirror = await serve('the mirror', '127.0.0.2');
  const filtered = { network: 'filtered', allowedHosts: [mirror.host, 'files.corp.test'] };
  expect(await withSetUp({ ...filtered, setup: `curl -fsS ${mirror.url} > made` })).toMatchObject({
    'Prepared base': expect.stringMatching(
      /^ok: later Tickets copy 1 MB instead of running set-up, until the base branch moves/,
    ),
    Fence: `ok: Hosts that set-up used: ${mirror.host}\nHosts in the settings: ${mirror.host}, files.corp.test`,
  });
  expect((await withSetUp(filtered, { SUPERAGENT_SANDBOX: 'none' })).Fence).toMatch(
    /^warning: Its network is set to filtered, but is not fenced/,
  );
  expect(readdirSync(workRoot)).toEqual([]);
});

it("tries a local repository with only a model, on the operator's Node, and warns of what its Tickets' model would lack", async () => {
  const world = await startWorld({ services: [] });
  const [cwd, bin] = ['mine', 'bin'].map((name) => join(world.directory, name));
  for (const folder of [cwd, bin]) mkdirSync(folder);
  // This Node is too old for Superagent, so the launcher starts it on another.
  writeFileSync(join(bin, 'node'), '#!/bin/sh\necho v20.1.0\n', { mode: 0o755 });
  writeFileSync(join(cwd, 'package.json'), '{}');
  writeFileSync(join(cwd, 'CLAUDE.md'), 'Read @../elsewhere.md');
  writeFileSync(join(cwd, '.tool-versions'), 'no-such-tool 1.0');
  await $({
    cwd,
  })`sh -c ${'git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm Start'}`;

  const { SUPERAGENT_MODEL_URL, SUPERAGENT_MODEL_KEY } = world.env;
  expect(
    await doctor(['--repo', cwd], {
      SUPERAGENT_MODEL_URL,
      SUPERAGENT_MODEL_KEY,
      PATH: `${bin}:${process.env.PATH}`,
    }),
  ).toMatchObject({
    exitCode: 0,
    Model: expect.stringMatching(/^ok/),
    'Set-up': expect.stringMatching(
      /^warning: [^]*Tools: node 20\.1\.0\.[^]*asks for no-such-tool 1\.0, but none is installed/,
    ),
    Instructions: expect.stringMatching(
      /^warning: CLAUDE\.md\n\.\.\/elsewhere\.md, .* outside the/,
    ),
  });
});

it("keeps a cloud's credentials from set-up while the model is called with them", async () => {
  const world = await startWorld({ services: ['engine'] });
  await world.configure('execution', {
    model: { name: 'amazon-bedrock/no-such-model' },
    repositories: [{ name: 'demo/shop', setup: 'true', setupSecrets: ['AWS_SESSION_TOKEN'] }],
  });
  const stores = { DATABASE_URL: world.databaseUrl, REDIS_URL: world.redisUrl };
  const found = await doctor([], { ...world.env, ...stores, AWS_SESSION_TOKEN: 'planted-token' });
  expect(found.Checkout).toMatch(/^failed: .*AWS_SESSION_TOKEN, which is the model's credential/);
});
