// Installs and builds a source checkout when either is out of date. An installed package has no
// sources, and is left alone.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runStep } from './programs.js';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/**
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 * @returns {void}
 */
export function prepareCheckout(root, env) {
  if (!existsSync(join(root, 'tsconfig.build.json'))) return;

  if (!isInstalled(root)) {
    const install = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--loglevel=error'];
    runStep('Installing npm packages', 'npm', install, { cwd: root, env });
  }

  const stamp = join(root, 'dist/.sources');
  const sources = digestSources(root);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) return;
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  const build = ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json'];
  runStep('Building', 'node', build, { cwd: root, env });
  writeFileSync(stamp, sources);
}

/**
 * @param {string} root
 * @returns {boolean}
 */
function isInstalled(root) {
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(
    ([path, wanted]) =>
      path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

/**
 * @param {string} lockfile
 * @returns {Packages}
 */
function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}

/**
 * @param {string} root
 * @returns {string}
 */
function digestSources(root) {
  const sources = ['apps', 'libs'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => /(?<!\.spec|\.fixtures)\.ts$/.test(file))
      .map((file) => join(folder, file)),
  );
  const hash = createHash('sha256');
  for (const file of ['tsconfig.base.json', 'tsconfig.build.json', ...sources.sort()]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}
