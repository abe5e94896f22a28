import { join } from 'node:path';
import { Output } from '../output.js';
import { Bubblewrap } from './bubblewrap.js';
import { NoSandbox } from './none.js';
import type { Sandbox } from './sandbox.js';
import { Sidecar } from './sidecar/sidecar.js';

export interface SandboxChoice {
  wanted: 'auto' | Sandbox['kind'];
  bubblewrap: string;
  sidecarSocket: string;
  /** Where the probe may make its folders. */
  scratch: string;
  hidden: string[];
}

/** Tries the sandbox for real: many containers forbid bubblewrap, and an image can lack git. */
export async function chooseSandbox({
  wanted,
  bubblewrap,
  sidecarSocket,
  scratch,
  hidden,
}: SandboxChoice): Promise<{ sandbox: Sandbox; problem: string | null }> {
  if (wanted === 'none') return { sandbox: new NoSandbox(), problem: null };

  const sandbox =
    wanted === 'sidecar'
      ? await Sidecar.connect(sidecarSocket)
      : new Bubblewrap(bubblewrap, hidden);
  const [directory, home, temp] = [
    join(scratch, 'directory'),
    join(scratch, 'home'),
    join(scratch, 'temp'),
  ];
  const output = new Output(1000);
  const status = await sandbox.run({
    enclosure: { directory, home, temp, mounts: [], network: true },
    cwd: directory,
    argv: ['bash', '-c', 'git --version'],
    env: {},
    stdout: () => undefined,
    stderr: output.add,
    signal: AbortSignal.timeout(10_000),
  });
  return status === 0
    ? { sandbox, problem: null }
    : { sandbox: new NoSandbox(), problem: output.toString().trim() || `exit status ${status}` };
}
