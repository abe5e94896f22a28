/**
 * `ask` and `replay` each run stores and services of their own, in their own process. Only one
 * process can use them at a time.
 */
import { SetupError } from '#contracts';
import { LOCAL_ONLY } from '#platforms';
import {
  endModelOutage,
  failingEffectKinds,
  modelOutages,
  noteKindSucceeded,
  openDatabase,
  type Db,
} from '#store';
import { AdminClient } from '../admin-client.js';
import { hosted, hostServices } from '../host.js';
import type { Lifetime } from '../lifetime.js';
import { startPostgres } from '../local/postgres.js';
import { startRedis } from '../local/redis.js';
import { announce, type Running } from '../local/running.js';
import type { StateDirectory } from '../local/state-directory.js';
import { configureService } from '../services.js';
import { setUpStore } from '../set-up-store.js';
import { lockStateDirectory, runningAsk } from './state.js';

export const REPLICA = 'ask';

type Stores = Omit<Running, 'url'>;

/** These placeholders let a service's environment be checked. Nothing connects to them. */
const UNSTARTED: Stores = {
  databaseUrl: 'postgres://none',
  redisUrl: 'redis://none',
  token: 'none',
};

/** Fails on a missing key or a wrong value, before any time is spent starting services. */
export async function checkEnvironment(env: NodeJS.ProcessEnv): Promise<void> {
  await configureService('executor-pool', privateEnvironment(env));
}

/** `hidden` lists the paths that the sandbox must not show, besides the usual ones. */
export async function startForWork(
  directory: string,
  { repositories = [], hidden = [] }: { repositories?: string[]; hidden?: string[] },
  env: NodeJS.ProcessEnv,
  lifetime: Lifetime,
): Promise<{ db: Db; admin: AdminClient }> {
  if (await runningAsk(directory, lifetime.signal))
    throw new SetupError(
      'Another `superagent ask` is running. Wait for it, or set SUPERAGENT_STATE_DIR to another directory.',
    );
  const state = await lockStateDirectory(directory, lifetime);
  const stores = await startStores(state, repositories, lifetime);
  const database = await openDatabase(stores.databaseUrl);
  lifetime.onEnd(() => database.destroy());
  // An earlier run's outages are cleared, since this run may have another key or address.
  for (const { model } of await modelOutages(database.manager))
    await endModelOutage(database.manager, model);
  for (const { kind } of await failingEffectKinds(database.manager))
    await noteKindSucceeded(database.manager, kind);

  const urls = await hostServices(
    ['engine', 'outbox', 'executor-pool'],
    { ...privateEnvironment(env, stores), SUPERAGENT_STATE_DIR: directory },
    lifetime,
    hidden,
  );
  const url = String(urls.get('engine'));
  await announce(state, { ...stores, url }, lifetime);
  return { db: database.manager, admin: new AdminClient(url, stores.token) };
}

/**
 * Starts only the engine. Without an executor-pool no model is called, so no key is needed and no
 * Ticket runs.
 */
export async function startForReading(
  directory: string,
  lifetime: Lifetime,
): Promise<Pick<Running, 'url' | 'token'>> {
  // Loading the engine takes a while, so it is done before checking whether an `ask` has started.
  await configureService('engine', privateEnvironment(process.env));
  const running = await runningAsk(directory, lifetime.signal);
  if (running) return running;
  const stores = await startStores(await lockStateDirectory(directory, lifetime), [], lifetime);
  const start = await configureService('engine', privateEnvironment(process.env, stores));
  return { url: await hosted(start(), lifetime), token: stores.token };
}

async function startStores(
  state: StateDirectory,
  repositories: string[],
  lifetime: Lifetime,
): Promise<Stores> {
  const databaseUrl = await hosted(startPostgres(state), lifetime);
  await setUpStore(databaseUrl, repositories);
  const redisUrl = await hosted(startRedis(state), lifetime);
  return { databaseUrl, redisUrl, token: state.secret('admin-token') };
}

/** Returns the environment with a deployment's variables replaced by those of `ask`. */
export function privateEnvironment(
  env: NodeJS.ProcessEnv,
  { databaseUrl, redisUrl, token }: Stores = UNSTARTED,
): NodeJS.ProcessEnv {
  return {
    SUPERAGENT_LOG_LEVEL: 'error',
    ...env,
    DATABASE_URL: databaseUrl,
    DATABASE_URL_FILE: undefined,
    REDIS_URL: redisUrl,
    REDIS_URL_FILE: undefined,
    SUPERAGENT_ADMIN_TOKEN: token,
    SUPERAGENT_ADMIN_TOKEN_FILE: undefined,
    ...LOCAL_ONLY,
    SUPERAGENT_HOST: '127.0.0.1',
    SUPERAGENT_POOL: undefined,
    SUPERAGENT_PORT: '0',
    SUPERAGENT_REPLICA: REPLICA,
  };
}
