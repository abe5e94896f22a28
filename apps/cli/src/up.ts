import { execa } from 'execa';
import { messageOf, Outage, SetupError } from '#contracts';
import {
  createLogger,
  optional,
  port,
  readEnvironment,
  readPlatformsEnvironment,
  VARIABLES,
} from '#service';
import { Platforms, type Forge } from '#sources';
import type { Lifetime } from './lifetime.js';
import { startPostgres } from './local/postgres.js';
import { startRedis } from './local/redis.js';
import { StateDirectory } from './local/state-directory.js';
import { configureService, SERVICE_NAMES, type ServiceName } from './services.js';
import { setUpStore } from './set-up-store.js';

/** Hosts the four services in this process, with private stores for those that are not given. */
export async function up(newRepositories: string[], lifetime: Lifetime): Promise<void> {
  // Everything is checked before anything starts. What is optional here is made up below.
  const given = readEnvironment(process.env, {
    ...VARIABLES,
    port: port('SUPERAGENT_PORT', 8420),
    webhookPort: port('SUPERAGENT_WEBHOOK_PORT', 8421),
    databaseUrl: optional(VARIABLES.databaseUrl),
    redisUrl: optional(VARIABLES.redisUrl),
    adminToken: optional(VARIABLES.adminToken),
    webhookSecret: optional(VARIABLES.webhookSecret),
  });
  if ((await execa('git', ['--version'], { reject: false })).failed)
    throw new SetupError('Superagent needs git. Install it, and put it on the PATH.');
  const platforms = await Platforms.connect(
    readPlatformsEnvironment(process.env),
    createLogger('up', given.logLevel),
  );
  for (const name of newRepositories) await requireWritable(platforms.forge(name), name);

  const state = await StateDirectory.open(given.stateDirectory);
  lifetime.onEnd(() => state.release());
  const env = { ...process.env };
  const started = async (
    server: Promise<{ url: string; stop: () => Promise<void> }>,
  ): Promise<string> => {
    const { url, stop } = await server;
    lifetime.onEnd(stop);
    return url;
  };
  const databaseUrl = given.databaseUrl ?? (env.DATABASE_URL = await started(startPostgres(state)));
  if (!given.redisUrl) env.REDIS_URL = await started(startRedis(state));
  const adminToken = given.adminToken ?? (env.SUPERAGENT_ADMIN_TOKEN = state.secret('admin-token'));
  if (!given.webhookSecret) env.GITHUB_WEBHOOK_SECRET = state.secret('webhook-secret');

  const repositories = await setUpStore(databaseUrl, newRepositories);
  const [first] = repositories;
  if (!first)
    throw new SetupError('No repository is set. Name one: npm start -- --repo owner/name');
  const { committer: agent } = await platforms.forge(first).repository(first).catch(unreachable);

  // The two that nobody calls take any free port for their probes.
  const envOf = (name: ServiceName): NodeJS.ProcessEnv =>
    name === 'engine' ? env : { ...env, SUPERAGENT_PORT: '0' };
  const starts = await Promise.all(
    SERVICE_NAMES.map(async (name) => [name, await configureService(name, envOf(name))] as const),
  );
  const urls = new Map<ServiceName, string>();
  for (const [name, start] of starts) urls.set(name, await started(start()));

  console.log(`
Superagent is listening to ${repositories.join(', ')}.
Mention @${agent.name} there, from another account that has write permission.

  Sign in    ${String(urls.get('engine'))}/sign-in?token=${encodeURIComponent(adminToken)}
  Webhook    ${String(urls.get('ingest'))}/webhooks/github, which GitHub must be able to reach
  Secret     ${given.webhookSecret ? 'the one in GITHUB_WEBHOOK_SECRET' : `in ${state.secretPath('webhook-secret')}`}
  Events     issues, issue comments, pull requests, reviews and review comments

There is no sandbox: the model's commands run as your user. Ctrl-C stops everything.`);
  await lifetime.untilInterrupted();
}

async function requireWritable(forge: Forge, name: string): Promise<void> {
  const { writable } = await forge.repository(name).catch(unreachable);
  if (!writable)
    throw new SetupError(
      `GITHUB_TOKEN cannot push to ${name}: give its account write permission, and the token "Contents: write".`,
    );
}

function unreachable(error: unknown): never {
  throw error instanceof Outage
    ? new SetupError(`${messageOf(error)}\nCheck GITHUB_API_URL and the network.`)
    : error;
}
