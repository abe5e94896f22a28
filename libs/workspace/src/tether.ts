import { spawn, type ChildProcessWithoutNullStreams, type SpawnOptions } from 'node:child_process';
import type { Duplex } from 'node:stream';

/** A watcher waits for the pipe on descriptor 3 to close, then signals its whole process group. */
const TETHER = '( (read -r _ <&3; kill -s "$0" 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-';

export interface Tethered {
  child: ChildProcessWithoutNullStreams;
  /** Signals the program and everything that it started. */
  cut: () => void;
}

/**
 * Starts a program in a process group of its own, which gets `signal` when the program exits, when
 * the tether is cut, or when this process dies, even by SIGKILL. It can read `aside` on descriptor 4.
 */
export function spawnTethered(
  argv: string[],
  signal: 'KILL' | 'INT' | 'TERM',
  { aside, ...options }: Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> & { aside?: string },
): Tethered {
  const child = spawn('/bin/sh', ['-c', TETHER, signal, ...argv], {
    ...options,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', aside === undefined ? 'ignore' : 'pipe'],
  }) as ChildProcessWithoutNullStreams;
  (child.stdio[4] as Duplex | null)
    ?.on('error', () => undefined)
    .resume()
    .end(aside);
  const cut = (): void => void child.stdio[3]?.destroy();
  child.once('exit', cut);
  // A program need not read its input.
  child.stdin.on('error', () => undefined);
  return { child, cut };
}
