import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';

const PACKAGES = ['kubernetes-server', 'kubernetes-client', 'etcd', 'docker-compose', 'prometheus'];
const PREFIX = resolve('node_modules/.cache/shipping-tools');

export const tool = (name) => join(PREFIX, 'bin', name);

export default async function install() {
  if (existsSync(join(PREFIX, 'conda-meta/history')) && existsSync(tool('prometheus'))) return;
  const create = ['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge'];
  await execa('micromamba', [...create, '-p', PREFIX, ...PACKAGES], { stdio: 'inherit' });
}
