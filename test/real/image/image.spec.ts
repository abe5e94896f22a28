import { beforeAll, expect, it } from 'vitest';
import { demoScript } from '#simulators';
import { objectsOf } from '../../shipping/manifests.js';
import installTools from '../../shipping/tools.js';
import { adminAt } from '../../world/admin.js';
import { ASK, bash, inOrder, results } from '../../world/scripts.js';
import { emptyDatabase, startStores } from '../../world/stores.js';
import { REQUEST, SECRET, startSimulators, TOKEN } from '../../world/world.js';
import { buildImage } from './build.js';
import { startPod } from './pod.js';

const SOON = { timeout: 180_000 };

beforeAll(async () => {
  if (process.getuid() !== 0) throw new Error('Run this as root, which debootstrap needs.');
  await installTools();
  await buildImage('superagent');
});

/** Follows the manual: makes the Secrets, applies `k8s/base` and adds a repository. */
async function deploy() {
  const { directory, redisUrl } = await startStores();
  const outside = await startSimulators(directory);
  const { GITHUB_API_URL, GITHUB_TOKEN, ...model } = outside.env;
  const secrets = {
    stores: { DATABASE_URL: await emptyDatabase(), REDIS_URL: redisUrl },
    admin: { SUPERAGENT_ADMIN_TOKEN: TOKEN },
    platforms: { GITHUB_API_URL, GITHUB_TOKEN },
    executor: model,
    webhooks: { GITHUB_WEBHOOK_SECRET: SECRET },
  };
  const start = (workload) => startPod(workload, { secrets, address: '127.0.84.20' });
  const workloads = (await objectsOf('base')).filter(({ spec }) => spec?.template);

  const { migrate } = start(workloads.find(({ kind }) => kind === 'Job'));
  const migration = await migrate.exited;
  expect(migration.exitCode, migration.all).toBe(0);
  const containers = Object.assign(
    {},
    ...workloads.filter(({ kind }) => kind !== 'Job').map(start),
  );
  for (const container of Object.values(containers)) await container.untilProbesPass();

  const admin = adminAt(() => containers.engine.urlOf('http'), TOKEN);
  await admin.configure('sources', { github: { repositories: [{ name: 'demo/shop' }] } });
  const url = `${containers.ingest.urlOf('http')}/webhooks/github`;
  outside.github.webhooks.target = { url, secret: SECRET };
  return { ...outside, ...admin, containers };
}

it('runs as the manifests say, and takes a mention to a merge through the sidecar', async () => {
  const world = await deploy();
  const { containers } = world;
  const stages = async () => (await world.tickets()).map(({ stage, outcome }) => stage ?? outcome);

  for (const [name, { exec }] of Object.entries(containers)) {
    const { stdout } = await exec(['cat', '/proc/1/status', '/proc/1/mounts']);
    expect(stdout, name).toMatch(name === 'sandbox' ? /^Uid:\t1001\t/m : /^Uid:\t1000\t/m);
    for (const line of [
      /^CapBnd:\t0+$/m,
      /^NoNewPrivs:\t1$/m,
      /^Seccomp:\t2$/m,
      /^\S+ \/ \S+ ro,/m,
    ])
      expect(stdout, name).toMatch(line);
  }
  expect(await (await fetch(containers.engine.urlOf('http'))).text()).toContain('<script');

  world.scripts.executor = demoScript;
  await world.maintainer.opens(REQUEST);
  await expect.poll(stages, SOON).toEqual(['review']);
  const { pull, body } = world.issue(2);
  expect(world.repo.git.run('show', `${pull.head}:src/paginate.js`)).toContain('(page - 1) * size');
  expect(body).toContain('fails before, passes now');
  await world.reviewer.merges(2);
  await expect.poll(stages, SOON).toEqual(['merged']);

  await world.configure('execution', { foregroundSeconds: 120 });
  world.scripts.executor = inOrder(
    bash('id -u; ls /var/lib/superagent; cat /proc/*/environ | grep -ac -e _URL= -e _TOKEN='),
    bash(`set -e; cd "$(mktemp -d)"; echo 'int main() {}' >a.cc; make a; ./a
      python -m venv env; env/bin/pip --version; npm --version; mise --version; git lfs version`),
    ASK,
  );
  await world.maintainer.opens(REQUEST);
  await expect.poll(stages, SOON).toEqual(['merged', 'answer']);
  const [surroundings, toolchain] = results(world);
  expect(surroundings).toMatch(/^1001\ncaches\nhomes\ntickets\nwork\n0\n/);
  expect(toolchain).toMatch(/\[exit status 0\]$/);
  expect((await world.get('/overview')).problems).toEqual([]);

  const doctor = (name) => containers[name].exec(['superagent', 'doctor']);
  expect((await doctor('executor-pool')).stdout).toMatch(/✓ Set-up of demo.shop[^]*Ready to work/);
  expect((await doctor('engine')).stderr).toContain('run this in an executor-pool pod');

  // A pod's sidecar stops after its other containers.
  for (const name of ['ingest', 'executor-pool', 'sandbox', 'outbox', 'engine']) {
    const { exitCode, all } = await containers[name].stop();
    expect(exitCode, all).toBe(0);
    expect(all).not.toMatch(/EROFS|EACCES|"level":"(warn|error)"/);
  }
});
