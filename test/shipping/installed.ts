import { chmodSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { superagent } from '../world/processes.js';
import { startSimulators } from '../world/world.js';
import { scratch } from './servers.js';

/** Installs the package from a file or a URL, and runs the demo and `up` from there. */
export async function installAndRun(source) {
  const cwd = scratch();
  chmodSync(cwd, 0o755);
  writeFileSync(join(cwd, 'package.json'), '{}');
  await execa('npm', ['install', '--no-audit', source], { cwd });
  const root = join(cwd, 'node_modules/team-superagent');
  expect((await execa(join(cwd, 'node_modules/.bin/superagent'), ['--version'])).stdout).toMatch(
    /^\d/,
  );
  expect(readdirSync(join(cwd, 'node_modules')).join()).not.toMatch(/opencode|vitest/);
  expect(await superagent(['demo'], {}, { root, cwd }).exited).toMatchObject({ exitCode: 0 });

  const { env } = await startSimulators(cwd);
  const ports = { SUPERAGENT_PORT: '0', SUPERAGENT_WEBHOOK_PORT: '0' };
  const state = { SUPERAGENT_STATE_DIR: join(cwd, 'state') };
  const up = superagent(
    ['up', '--repo', 'demo/shop'],
    { ...env, ...ports, ...state },
    { root, cwd },
  );
  const [, url, token] = await up.prints(/Sign in +(\S+)\/sign-in\?token=(\S+)/);
  const get = (path) => fetch(url + path, { headers: { authorization: `Bearer ${token}` } });
  const [, script] = /src="(\/[^"]+\.js)"/.exec(await (await get('/')).text());
  expect((await get(script)).headers.get('content-type')).toContain('javascript');
  expect((await get('/api/v1/prompts/scope')).status).toBe(200);
}
