import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { superagent } from '../world/processes.js';
import { scratch } from './servers.js';
import { tool } from './tools.js';

const WORKDIR = '/opt/superagent';
const GIVEN = {
  POSTGRES_PASSWORD: 'planted',
  REDIS_PASSWORD: 'planted',
  SUPERAGENT_ADMIN_TOKEN: 'planted',
  SUPERAGENT_MODEL_KEY: 'planted',
};

const compose = (env) =>
  execa(tool('docker-compose'), ['--env-file=/dev/null', 'config', '--format=json'], {
    ...{ env, extendEnv: false, reject: false },
  });

it('has a valid compose file, whose executor-pool can be scaled', async () => {
  const { stdout, stderr } = await compose(GIVEN);
  expect(stderr).toBe('');
  const pool = JSON.parse(stdout).services['executor-pool'];
  const shared = [pool.ports, pool.container_name, pool.hostname, pool.volumes[0].source];
  expect(shared.filter(Boolean)).toEqual([]);
  expect(Object.keys(pool.environment)).not.toContain('SUPERAGENT_ADMIN_TOKEN');
  expect((await compose({ ...GIVEN, REDIS_PASSWORD: '' })).stderr).toContain('Set it in .env');
});

/** Follows each stage's COPY and npm steps in a folder of its own. It cannot run those for Debian. */
async function buildStages() {
  const ignored = readFileSync('.dockerignore', 'utf8').replaceAll('**/', '').split('\n');
  const stages = [];
  for (const line of readFileSync('Dockerfile', 'utf8').split('\n')) {
    const [instruction, ...words] = line.split(' ');
    if (instruction === 'FROM') stages.push(scratch());
    const cwd = stages.at(-1);
    if (instruction === 'RUN' && words[0] === 'npm') await execa('npm', words.slice(1), { cwd });
    if (instruction !== 'COPY') continue;
    const fromBuild = words[0] === '--from=build';
    const target = join(cwd, words.at(-1));
    mkdirSync(join(target, '..'), { recursive: true });
    for (const source of words.slice(fromBuild ? 1 : 0, -1))
      cpSync(
        fromBuild ? join(stages[0], relative(WORKDIR, source)) : source,
        target.endsWith('/') ? join(target, source) : target,
        {
          ...{ recursive: true, verbatimSymlinks: true },
          filter: (path) => fromBuild || !ignored.includes(basename(path)),
        },
      );
  }
  return stages;
}

it("runs the demo from what the Dockerfile's steps leave, with no source and no build tool", async () => {
  const [, root] = await buildStages();
  const present = (path) => existsSync(join(root, path));
  expect(['apps', 'node_modules/vite', 'dist/panel/index.html'].map(present)).toEqual([
    false,
    false,
    true,
  ]);
  expect(await superagent(['demo'], {}, { root }).exited).toMatchObject({ exitCode: 0 });
});
