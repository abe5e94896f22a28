import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, SetupError, type Log } from '#contracts';
import { adviceOnBubblewrap, chooseSandbox, openLimiter, type Sandbox } from '#workspace';
import type { ExecutorPoolConfig } from '../config.js';

const SIDECAR_FIX =
  "Run `superagent sidecar` with bash and git, in this process's group, and let it write the state directory's work, homes and caches.";

export type SandboxConfig = Pick<
  ExecutorPoolConfig,
  'sandbox' | 'bubblewrap' | 'sidecarSocket' | 'stateDirectory' | 'secretFiles' | 'cgroup' | 'env'
>;

/** A sandbox that was asked for by name must work. Only `auto` may fall back to none. */
export async function openSandbox(config: SandboxConfig, log: Log): Promise<Sandbox> {
  const { sandbox: wanted, bubblewrap, sidecarSocket, stateDirectory, secretFiles } = config;
  const refusal = (problem: string): SetupError =>
    new SetupError(
      `SUPERAGENT_SANDBOX asks for ${wanted}, which does not run here (${problem}). ${wanted === 'sidecar' ? SIDECAR_FIX : adviceOnBubblewrap()}`,
    );
  // The installation is hidden, because people keep a .env file beside the package.
  const installation = dirname(createRequire(import.meta.url).resolve('#package.json'));
  const { sandbox, problem } = await chooseSandbox({
    wanted,
    bubblewrap,
    sidecarSocket,
    hidden: [stateDirectory, installation, ...secretFiles],
    env: { ...process.env, ...config.env },
    copies: join(stateDirectory, 'machine'),
    // A short name never has a dot, so this cannot be a Ticket's folder.
    scratch: join(stateDirectory, 'homes', '.probe'),
  }).catch((error: unknown) => Promise.reject(refusal(messageOf(error))));
  if (problem && wanted !== 'auto') throw refusal(problem);
  if (problem)
    log.warn(
      { problem },
      "There is no sandbox, because bubblewrap does not run here. The model's commands run as this user",
    );
  // A sidecar applies the limits itself, and reads its own variable.
  if (sandbox.kind !== 'sidecar')
    sandbox.limiter = await openLimiter(config.cgroup, (error) =>
      log.warn({ error }, "A Ticket's limits could not be fully applied"),
    ).catch((error: unknown) => Promise.reject(new SetupError(messageOf(error))));
  return sandbox;
}
