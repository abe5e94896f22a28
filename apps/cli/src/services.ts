import { resolve } from 'node:path';
import type { RunningService, ServiceConfig } from '#service';
import { proxySecrets } from '#variables';

/**
 * The services start in this order and stop in reverse, so the engine outlasts those that need its
 * answers.
 */
export const SERVICE_NAMES = ['engine', 'outbox', 'executor-pool', 'ingest'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

interface Service<Config> {
  configure: (env: NodeJS.ProcessEnv) => Config;
  start: (config: Config) => Promise<RunningService>;
}

/** `hidden` lists more paths that the sandbox must not show. */
type Start = (hidden?: string[]) => Promise<RunningService>;

/**
 * This is the only place where one app imports another. A process loads only the services that it
 * runs.
 */
const SERVICES: Record<ServiceName, (env: NodeJS.ProcessEnv) => Promise<Start>> = {
  engine: async (env) => configured(await import('#engine'), env),
  outbox: async (env) => configured(await import('#outbox'), env),
  'executor-pool': async (env) => configured(await import('#executor-pool'), env),
  ingest: async (env) => configured(await import('#ingest'), env),
};

/** Checks the service's environment now, and returns a function that starts it. */
export function configureService(name: ServiceName, env: NodeJS.ProcessEnv): Promise<Start> {
  return SERVICES[name](env);
}

export function loadScoring(): Promise<
  Pick<typeof import('#executor-pool'), 'scoreRouter' | 'scoreReviews'>
> {
  return import('#executor-pool');
}

export async function loadDryRunChecks(): Promise<
  (typeof import('#executor-pool'))['dryRunChecks']
> {
  return (await import('#executor-pool')).dryRunChecks;
}

export type Checker = Awaited<ReturnType<Awaited<ReturnType<typeof loadChecker>>['open']>>;

export async function loadChecker(): Promise<(typeof import('#executor-pool'))['Checker']> {
  return (await import('#executor-pool')).Checker;
}

function configured<Config extends ServiceConfig>(
  { configure, start }: Service<Config>,
  env: NodeJS.ProcessEnv,
): Start {
  const config = configure(env);
  const { secrets, files } = proxySecrets(env);
  return (hidden = []) =>
    start({
      ...config,
      secrets: [...config.secrets, ...secrets],
      secretFiles: [...config.secretFiles, ...files.map((file) => resolve(file)), ...hidden],
    });
}
