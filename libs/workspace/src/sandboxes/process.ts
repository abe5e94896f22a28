import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { constants } from 'node:os';
import { spawnTethered } from '../tether.js';
import type { SandboxCommand } from './sandbox.js';

/** What a toolchain needs in order to be found, and to trust the network that it is on. */
export const TRUSTED_CERTIFICATES = ['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS'];
const INHERITED = ['PATH', 'LANG', 'TZ', ...TRUSTED_CERTIFICATES];

/** How long to wait for output that a process which left the group is holding open. */
const LINGER_MS = 2000;

/** Runs `argv` on this machine as it is given, with a scrubbed environment. */
export async function runProcess({
  enclosure,
  cwd,
  argv,
  env,
  stdin,
  stdout,
  stderr,
  signal,
  aside,
}: SandboxCommand & { aside?: string }): Promise<number> {
  await Promise.all(
    [enclosure.directory, enclosure.home, enclosure.temp].map((path) =>
      mkdir(path, { recursive: true }),
    ),
  );
  signal.throwIfAborted();
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const { child, cut } = spawnTethered(argv, 'KILL', { cwd, env: { ...inherited, ...env }, aside });

  child.stdout.on('data', stdout);
  child.stderr.on('data', stderr);
  if (stdin) stdin.on('error', cut).pipe(child.stdin);
  else child.stdin.end();

  let linger: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    linger = setTimeout(
      () => [child.stdout, child.stderr].map((stream) => stream.destroy()),
      LINGER_MS,
    );
  });
  signal.addEventListener('abort', cut);
  try {
    await once(child, 'close');
  } finally {
    clearTimeout(linger);
    signal.removeEventListener('abort', cut);
    stdin?.destroy();
  }
  return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}
