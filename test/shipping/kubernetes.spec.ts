import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { expect, it } from 'vitest';
import { build, containersOf, objectsOf } from './manifests.js';
import { scratch, serve } from './servers.js';
import { tool } from './tools.js';

/** Starts a real API server, with admission and validation. No pod runs on it. */
async function startCluster() {
  const directory = scratch();
  const file = (name, content) => (
    writeFileSync(join(directory, name), content),
    join(directory, name)
  );
  const [client, peer, port] = [await getPort(), await getPort(), await getPort()];
  const [etcd, peers] = [client, peer].map((one) => `http://127.0.0.1:${one}`);
  serve('etcd', {
    'data-dir': join(directory, 'etcd'),
    'listen-client-urls': etcd,
    'advertise-client-urls': etcd,
    'listen-peer-urls': peers,
    'initial-advertise-peer-urls': peers,
    'initial-cluster': `default=${peers}`,
  });
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = file('key.pem', privateKey.export({ type: 'pkcs1', format: 'pem' }));
  serve('kube-apiserver', {
    'etcd-servers': etcd,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'cert-dir': directory,
    'token-auth-file': file('tokens.csv', 'planted,admin,1,system:masters'),
    'service-account-key-file': key,
    'service-account-signing-key-file': key,
    'service-account-issuer': 'https://127.0.0.1',
  });
  const access = [
    `--server=https://127.0.0.1:${port}`,
    '--token=planted',
    '--insecure-skip-tls-verify',
    `--kubeconfig=${file('config', '')}`,
    `--cache-dir=${directory}`,
    '--warnings-as-errors',
  ];
  const kubectl = (args, input) =>
    execa(tool('kubectl'), [...access, ...args], { input, reject: false });
  await expect.poll(async () => (await kubectl(['get', '--raw', '/readyz'])).stdout).toBe('ok');
  return (manifests) => kubectl(['apply', '--server-side', '--force-conflicts', '-f-'], manifests);
}

it('applies to a real API server under the restricted standard, with warnings as errors', async () => {
  const apply = await startCluster();
  for (const name of ['base', 'standalone', 'pinned-pool', 'autoscaling'])
    expect([name, await apply(await build(name))]).toMatchObject([
      name,
      { exitCode: 0, stderr: '' },
    ]);

  const base = await build('base');
  const spoilt = {
    'would violate PodSecurity': base.replaceAll('runAsNonRoot: true', 'runAsNonRoot: false'),
    'field not declared in schema': base.replace('readinessProbe', 'readynessProbe'),
  };
  for (const [complaint, manifests] of Object.entries(spoilt))
    expect(await apply(manifests)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(complaint),
    });
});

it('gives the sandbox no secret and no mirror, and every container its resources', async () => {
  const objects = await objectsOf('standalone');
  const containers = objects.flatMap(containersOf);
  const sandbox = containers.find(({ name }) => name === 'sandbox');
  expect([sandbox.env, sandbox.envFrom]).toEqual([undefined, undefined]);
  expect(
    sandbox.volumeMounts
      .filter(({ name }) => name === 'state')
      .map(({ subPath, readOnly = false }) => [subPath, readOnly]),
  ).toEqual([
    ['work', false],
    ['homes', false],
    ['caches', false],
    ['tickets', true],
  ]);
  expect(containers.filter(({ resources }) => !resources?.limits.memory)).toEqual([]);
  expect(objects.filter(({ kind }) => kind === 'Secret')).toEqual([]);

  const manual = readFileSync('docs/operations.md', 'utf8');
  const secrets = containers
    .flatMap(({ env = [], envFrom = [] }) => [...env, ...envFrom])
    .flatMap((from) => (from.secretRef ?? from.valueFrom?.secretKeyRef)?.name ?? []);
  expect(secrets.filter((name) => !manual.includes(`| \`${name}\``))).toEqual([]);
});

it("keeps a pinned pool's pods apart from the others", async () => {
  const pool = (await objectsOf('pinned-pool')).find(({ kind }) => kind === 'StatefulSet');
  expect(pool.spec.selector.matchLabels['app.kubernetes.io/instance']).toBe('payments');
  expect(pool.spec.template.spec.containers[0].env).toEqual([
    { name: 'SUPERAGENT_POOL', value: 'payments' },
    { name: 'SUPERAGENT_SANDBOX', value: 'sidecar' },
  ]);
});
