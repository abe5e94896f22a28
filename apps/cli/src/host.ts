import { execa } from 'execa';
import { SetupError } from '#contracts';
import { liveReplicas, type Db } from '#store';
import type { Lifetime } from './lifetime.js';
import { provideBubblewrap } from './local/bubblewrap.js';
import type { LocalServer } from './local/server.js';
import { configureService, type ServiceName } from './services.js';

// `up` and `ask` share this code, since both run the services in their own process.

/** Returns git's version. */
export async function requireGit(): Promise<string> {
  const { failed, stdout } = await execa('git', ['--version'], { reject: false });
  if (failed) throw new SetupError('Superagent needs git. Install it, and put it on the PATH.');
  return stdout.replace(/^git /, '');
}

/** Returns a server's address, and stops the server when the command ends. */
export async function hosted(server: Promise<LocalServer>, lifetime: Lifetime): Promise<string> {
  const { url, stop } = await server;
  lifetime.onEnd(stop);
  return url;
}

/** Every service's environment is checked before the first one starts. */
export async function hostServices(
  names: readonly ServiceName[],
  given: NodeJS.ProcessEnv,
  lifetime: Lifetime,
  hidden: string[] = [],
): Promise<Map<ServiceName, string>> {
  // Only warnings are logged by default: a person is watching this terminal, and the panel shows
  // the rest.
  const env = { SUPERAGENT_LOG_LEVEL: 'warn', ...given, ...(await provideBubblewrap(given)) };
  // Only the engine is called by anyone, so the others take any free port for their probes.
  const envOf = (name: ServiceName): NodeJS.ProcessEnv =>
    name === 'engine' ? env : { ...env, SUPERAGENT_PORT: '0' };
  const starts = await Promise.all(
    names.map(async (name) => [name, await configureService(name, envOf(name))] as const),
  );
  const urls = new Map<ServiceName, string>();
  for (const [name, start] of starts) urls.set(name, await hosted(start(hidden), lifetime));
  return urls;
}

/**
 * Describes the sandbox that the replica's own probe found, which may be none even if bubblewrap is
 * installed.
 */
export async function describeSandbox(db: Db, replica: string): Promise<string> {
  const own = (await liveReplicas(db)).find(({ name }) => name === replica);
  return own?.sandbox === 'bubblewrap'
    ? "bubblewrap: the model's commands see only their own Ticket's files"
    : "none: the model's commands run as your user, and can read what you can. See docs/security.md";
}
