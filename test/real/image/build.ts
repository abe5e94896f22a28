import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { cacheFolder } from '#launcher';
import { fromConda } from '../repositories/programs.js';

const FOLDER = join(cacheFolder(), 'image');
const SUITE = 'bookworm';
const CA_BUNDLE = '/etc/ssl/build-machine.pem';

/** The images have a store of their own, which keeps the bases and the layers between runs. */
const STORE = [`--root=${FOLDER}/store`, `--runroot=${FOLDER}/run`];
/** The default, crun, does not run on a machine that has both versions of cgroups. */
const RUNTIME = '--runtime=runc';
const buildah = (args, options) => execa('buildah', [...STORE, ...args], options);
export const podman = (args, options) => execa('podman', [...STORE, RUNTIME, ...args], options);

/** Builds the repository's Dockerfile under this name, on bases that need no image registry. */
export async function buildImage(name) {
  await installPrograms(['buildah', 'debootstrap', 'podman', 'runc']);
  if ((await buildah(['inspect', 'micromamba-base'], { reject: false })).failed) await makeBases();
  await buildah([
    'build',
    RUNTIME,
    '--layers',
    '--pull-never',
    '--network=host',
    '--build-arg=NODE_IMAGE=node-base',
    '--build-arg=MICROMAMBA_IMAGE=micromamba-base',
    `--tag=${name}`,
    '.',
  ]);
}

async function installPrograms(packages) {
  if (!(await execa('dpkg', ['--status', ...packages], { reject: false })).failed) return;
  await execa('apt-get', ['update']);
  await execa('apt-get', ['install', '--yes', '--no-install-recommends', ...packages]);
}

/** Makes stand-ins for the two official images that the Dockerfile starts from. */
async function makeBases() {
  const root = join(FOLDER, 'base');
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  await execa('debootstrap', ['--variant=minbase', SUITE, root, await debianSource()]);
  await execa('chroot', [root, 'apt-get', 'clean']);
  await execa('chroot', [root, 'useradd', '--uid=1000', '--create-home', 'node']);
  const micromamba = await fromConda('micromamba');
  await addNode(root, micromamba);
  await addRegistryAccess(root);

  const { stdout: container } = await buildah(['from', 'scratch']);
  await buildah(['add', container, root, '/']);
  const path = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
  await buildah(['config', `--env=PATH=${path}`, container]);
  await buildah(['commit', container, 'node-base']);
  await buildah(['add', container, micromamba, '/usr/local/bin/micromamba']);
  await buildah(['config', `--env=MAMBA_SSL_VERIFY=${CA_BUNDLE}`, container]);
  await buildah(['commit', '--rm', container, 'micromamba-base']);
  rmSync(root, { recursive: true });
}

async function debianSource() {
  const query = ['indextargets', '--format=$(REPO_URI)', 'Label: Debian'];
  const [source] = (await execa('apt-get', query)).stdout.split('\n');
  if (!source) throw new Error('apt knows no source of Debian. Run this on Debian.');
  return source;
}

async function addNode(root, micromamba) {
  const prefix = '/opt/node';
  await execa(micromamba, [
    ...['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge', '--always-copy'],
    ...['--prefix', join(root, prefix), '--relocate-prefix', prefix, 'nodejs=24'],
  ]);
  for (const name of ['node', 'npm', 'npx'])
    symlinkSync(join(prefix, 'bin', name), join(root, 'usr/local/bin', name));
}

/** The build installs as root, from this machine's npm registry and with this machine's CAs. */
async function addRegistryAccess(root) {
  cpSync('/etc/ssl/certs/ca-certificates.crt', join(root, CA_BUNDLE));
  const { stdout: registry } = await execa('npm', ['config', 'get', 'registry']);
  writeFileSync(join(root, 'root/.npmrc'), `registry=${registry}\ncafile=${CA_BUNDLE}\n`);
}
