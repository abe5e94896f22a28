import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { containersOf } from '../../shipping/manifests.js';
import { scratch } from '../../shipping/servers.js';
import { podman } from './build.js';

/**
 * Runs one pod of a workload with Podman, as a kubelet would, and returns its containers by name.
 * The pod shares this machine's network, where the stores and simulators are, so it is told to
 * listen only on `address`.
 */
export function startPod(workload, { secrets, address }) {
  const { spec } = workload.spec.template;
  const volumes = makeVolumes(workload.spec);
  const containers = containersOf(workload).map((container) => {
    const id = `${container.name}-${randomUUID()}`;
    const variables = { ...variablesOf(container, secrets), SUPERAGENT_HOST: address };
    const exited = podman(
      [
        ...['run', '--rm', '--pull=never', `--name=${id}`, '--network=host', '--http-proxy=false'],
        // Podman's own limits can be higher than this machine allows.
        ...['--ulimit=nofile=4096', '--ulimit=nproc=4096'],
        `--hostname=${workload.metadata.name}-0`,
        `--memory=${container.resources.limits.memory.replace(/i$/, '')}`,
        ...securityFlags({ ...spec.securityContext, ...container.securityContext }),
        ...Object.entries(variables).map(([name, value]) => `--env=${name}=${value}`),
        ...(container.volumeMounts ?? []).map((mount) => mountFlag(mount, volumes)),
        container.image,
        ...container.args,
      ],
      { reject: false, all: true },
    );
    onTestFinished(() => podman(['rm', '--force', '--ignore', '--time=0', id]));

    const exec = (command) => podman(['exec', id, ...command], { reject: false });
    const urlOf = (port) =>
      `http://${address}:${container.ports.find(({ name }) => name === port).containerPort}`;
    const passes = async ({ httpGet, exec: { command } = {} }) =>
      httpGet
        ? (await fetch(urlOf(httpGet.port) + httpGet.path).catch(() => null))?.ok
        : !(await exec(command)).failed;

    async function untilProbesPass() {
      for (const probe of ['startupProbe', 'readinessProbe', 'livenessProbe'])
        if (container[probe])
          await Promise.race([
            expect.poll(() => passes(container[probe]), { timeout: 120_000 }).toBe(true),
            exited.then(({ all }) => Promise.reject(new Error(`${container.name} exited: ${all}`))),
          ]);
    }
    async function stop() {
      await podman(['stop', `--time=${spec.terminationGracePeriodSeconds ?? 30}`, id]);
      return exited;
    }
    return [container.name, { exited, exec, urlOf, untilProbesPass, stop }];
  });
  return Object.fromEntries(containers);
}

function variablesOf({ envFrom = [], env = [] }, secrets) {
  const fromSecrets = envFrom.map(({ secretRef: { name, optional } }) => {
    if (!secrets[name] && !optional) throw new Error(`There is no Secret named ${name}.`);
    return secrets[name];
  });
  return Object.assign({}, ...fromSecrets, ...env.map(({ name, value }) => ({ [name]: value })));
}

/** Podman applies its default seccomp profile, which is what `RuntimeDefault` asks for. */
function securityFlags(context) {
  // The kubelet takes the user from the image, unless the manifest names one.
  const user = [context.runAsUser, context.runAsGroup].join(':');
  return [
    context.runAsUser && `--user=${user}`,
    context.fsGroup && `--group-add=${context.fsGroup}`,
    context.readOnlyRootFilesystem && ['--read-only', '--read-only-tmpfs=false'],
    context.allowPrivilegeEscalation === false && '--security-opt=no-new-privileges',
    context.capabilities?.drop.map((capability) => `--cap-drop=${capability}`),
  ]
    .flat()
    .filter(Boolean);
}

/** Each volume belongs to root and the pod's `fsGroup`, with the mode that the kubelet gives it. */
function makeVolumes({ template: { spec }, volumeClaimTemplates = [] }) {
  const directory = scratch();
  const modes = [
    ...(spec.volumes ?? []).map(({ name }) => [name, 0o2777]),
    ...volumeClaimTemplates.map(({ metadata }) => [metadata.name, 0o2775]),
  ];
  for (const [name, mode] of modes) {
    mkdirSync(join(directory, name));
    chownSync(join(directory, name), 0, spec.securityContext.fsGroup);
    chmodSync(join(directory, name), mode);
  }
  return directory;
}

/** The kubelet makes a missing `subPath` with the mode of its volume. */
function mountFlag({ name, subPath = '', mountPath, readOnly }, volumes) {
  const source = join(volumes, name, subPath);
  if (!existsSync(source)) {
    mkdirSync(source);
    chmodSync(source, statSync(join(volumes, name)).mode);
  }
  return `--volume=${source}:${mountPath}:${readOnly ? 'ro' : 'rw'}`;
}
