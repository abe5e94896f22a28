import { readdirSync, readFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { Person } from '#simulators';
import { adminAt } from './admin.js';

/** Runs the real command, in a process group of its own, as a terminal would. */
export function superagent(
  args,
  env = {},
  { root = '.', main = resolve(root, 'bin/superagent'), ...options } = {},
) {
  // Every process that the command starts inherits this PATH, so its survivors can be found by it.
  const PATH = `${env.PATH ?? process.env.PATH}:/${randomUUID()}`;
  const child = execa(process.execPath, [main, ...args], {
    env: {
      HOME: process.env.HOME,
      TMPDIR: tmpdir(),
      SUPERAGENT_CACHE_DIR: process.env.SUPERAGENT_CACHE_DIR,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
      ...env,
      PATH,
    },
    extendEnv: false,
    reject: false,
    detached: true,
    stdin: 'ignore',
    ...options,
  });
  let printed = '';
  let errors = '';
  child.stdout.on('data', (chunk) => (printed += chunk));
  child.stderr.on('data', (chunk) => (errors += chunk));
  const exited = child.then((result) => result);
  // A test that runs out of time has no other clue to where the command was stuck.
  onTestFailed(() => console.error(`superagent ${args.join(' ')}\n${errors.slice(-2000)}`));
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return {
    pid: child.pid,
    exited,
    pressCtrlC: () => process.kill(-child.pid, 'SIGINT'),
    async prints(pattern, stream = 'stdout') {
      const said = () => (stream === 'stdout' ? printed : errors);
      await expect
        .poll(() => (pattern.test(said()) ? said() : errors), { timeout: 100_000 })
        .toMatch(pattern);
      return pattern.exec(said());
    },
    /** Lists the command lines of its processes that are still alive. */
    survivors: () => processesWith('environ', PATH.slice(-36)),
  };
}

export function processesWith(file, text) {
  const read = (pid, name) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && read(pid, file).includes(text))
    .map((pid) => read(pid, 'cmdline').replaceAll('\0', ' '));
}

/** Runs `demo --serve`, and returns clients for the addresses that it prints. */
export async function serveDemo(args = [], env = {}) {
  const command = superagent(['demo', '--serve', '--json', ...args], env);
  const bed = JSON.parse((await command.prints(/^\{.*\}$/m))[0]);
  const people = Object.entries(bed.github.tokens).map(([login, token]) => [
    login,
    new Person({ ...bed.github, token }),
  ]);
  return {
    command,
    bed,
    ...Object.fromEntries(people),
    ...adminAt(() => bed.admin.url, bed.admin.token),
  };
}
