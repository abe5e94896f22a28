import { join } from 'node:path';
import getPort from 'get-port';
import { formatRepository, isPlatformVariable, SETTINGS } from '#platforms';
import { readModelEnvironment } from '#service';
import { ModelSimulator, type Script } from '#simulators';
import { openDatabase, saveSettings } from '#store';
import type { Lifetime } from '../lifetime.js';
import { provideBubblewrap } from '../local/bubblewrap.js';
import { startPostgres } from '../local/postgres.js';
import { startRedis } from '../local/redis.js';
import { StateDirectory } from '../local/state-directory.js';
import { SERVICE_NAMES, type ServiceName } from '../services.js';
import { setUpStore } from '../set-up-store.js';
import { listenTo, untilConnected, type DemoChat } from './chat.js';
import { startDemoFeishu } from './feishu.js';
import { REPOSITORY, type DemoForge, type ForgeAddresses } from './forge.js';
import { startDemoGitea } from './gitea/gitea.js';
import { startDemoGitHub } from './github.js';
import { startDemoGitLab } from './gitlab.js';
import { startDemoSlack } from './slack.js';
import { Supervised } from './supervised.js';

export const FORGES = {
  github: { start: startDemoGitHub, description: 'a simulated GitHub' },
  gitea: { start: startDemoGitea, description: 'a real Gitea' },
  gitlab: { start: startDemoGitLab, description: 'a simulated GitLab' },
};

export const CHATS = {
  feishu: { start: startDemoFeishu, description: 'a simulated Feishu' },
  slack: { start: startDemoSlack, description: 'a simulated Slack' },
};

/** The operator's own deployment must not leak into the demo. Only these tunings pass. */
const OURS = /^(SUPERAGENT_(?!SWEEP_MS|LEASE_MS|LOG_LEVEL|SANDBOX|BWRAP)|DATABASE_URL|REDIS_URL)/;

/** Outside scripts rely on these names. */
export interface Addresses {
  admin: { url: string; token: string };
  webhook: { url: string; secret: string };
  /** One of these three is set. */
  github?: ForgeAddresses;
  gitea?: ForgeAddresses;
  gitlab?: ForgeAddresses;
  feishu?: {
    url: string;
    botOpenId: string;
    chatId: string;
    openIds: Record<'maintainer' | 'outsider', string>;
  };
  slack?: { url: string; channelId: string };
  databaseUrl: string;
  redisUrl: string;
  pids: Record<ServiceName, number[]>;
}

export interface TestBed {
  addresses: Addresses;
  forge: DemoForge;
  chat: DemoChat | null;
  directory: string;
  /** Returns the prompt of the latest Executor. It is null with a live model, which keeps no record. */
  lastPrompt: () => string | null;
}

interface BedOptions {
  forgeName: keyof typeof FORGES;
  replicas: number;
  liveModel: boolean;
  script: Script;
  chatName: keyof typeof CHATS | null;
  /** The sample repository's own settings, if it has any. */
  repository: object | null;
}

/** The four services as separate processes on fresh stores, around a forge and the simulators. */
export async function startTestBed(
  { forgeName, replicas, liveModel, script, chatName, repository }: BedOptions,
  lifetime: Lifetime,
): Promise<TestBed> {
  let prompt: string | null = null;
  const watched: Script = (chat) => {
    if (chat.asker === 'executor') prompt = chat.instructions;
    return script(chat);
  };
  const model = liveModel ? liveModelVariables() : await scriptedModelVariables(watched, lifetime);
  const state = await StateDirectory.temporary();
  lifetime.onEnd(() => state.release());
  const postgres = await startPostgres(state);
  lifetime.onEnd(postgres.stop);
  const redis = await startRedis(state);
  lifetime.onEnd(redis.stop);
  const [token, secret] = [state.secret('admin-token'), state.secret('webhook-secret')];
  const forge = await FORGES[forgeName].start(join(state.path, forgeName), secret, lifetime);
  const listed = formatRepository({ forge: forge.name, name: REPOSITORY });
  await setUpStore(postgres.url, [listed], { writeIntervalSeconds: 0 });
  if (repository) await saveOwnSettings(postgres.url, { name: listed, ...repository });
  const chat = chatName && (await CHATS[chatName].start(lifetime));
  if (chat) await listenTo(chat, postgres.url, listed);

  const env = {
    SUPERAGENT_LOG_LEVEL: 'warn',
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !OURS.test(name) && !isPlatformVariable(name)),
    ),
    ...(await provideBubblewrap(process.env)),
    ...model,
    ...chat?.env,
    DATABASE_URL: postgres.url,
    REDIS_URL: redis.url,
    SUPERAGENT_ADMIN_TOKEN: token,
    ...forge.env,
  };

  const processes: Supervised[] = [];
  for (const name of SERVICE_NAMES) {
    const copies: Supervised[] = [];
    lifetime.onEnd(() => Promise.all(copies.map((copy) => copy.stop())));
    for (let index = 0; index < (name === 'executor-pool' ? replicas : 1); index += 1) {
      const port = String(await getPort({ host: '127.0.0.1' }));
      const replica = `${name}-${index}`;
      const own = {
        SUPERAGENT_PORT: port,
        SUPERAGENT_WEBHOOK_PORT: port,
        SUPERAGENT_REPLICA: replica,
        SUPERAGENT_STATE_DIR: join(state.path, replica),
      };
      copies.push(new Supervised(name, `http://127.0.0.1:${port}`, { ...env, ...own }));
    }
    processes.push(...copies);
  }
  await Promise.all(processes.map((service) => service.ready(lifetime.signal)));
  if (chat) await untilConnected(chat, lifetime.signal);

  const named = (name: ServiceName): Supervised[] =>
    processes.filter((service) => service.name === name);
  const webhook = { url: `${String(named('ingest')[0]?.url)}/webhooks/${forge.name}`, secret };
  await forge.sendWebhooksTo(webhook.url);
  const addresses = {
    admin: { url: String(named('engine')[0]?.url), token },
    webhook,
    [forge.name]: forge.addresses,
    ...(chat && { [chat.name]: chat.addresses }),
    databaseUrl: postgres.url,
    redisUrl: redis.url,
    pids: Object.fromEntries(
      SERVICE_NAMES.map((name) => [name, named(name).map(({ pid }) => pid)]),
    ) as Addresses['pids'],
  };
  return { addresses, forge, chat, directory: state.path, lastPrompt: () => prompt };
}

async function saveOwnSettings(databaseUrl: string, own: object): Promise<void> {
  const database = await openDatabase(databaseUrl);
  const value = SETTINGS.execution.parse({ repositories: [own] });
  await saveSettings(database.manager, {
    group: 'execution',
    revision: 0,
    value,
    author: 'demo',
  }).finally(() => database.destroy());
}

async function scriptedModelVariables(
  script: Script,
  lifetime: Lifetime,
): Promise<NodeJS.ProcessEnv> {
  const model = await ModelSimulator.start(script);
  lifetime.onEnd(() => model.close());
  return { SUPERAGENT_MODEL_URL: model.url, SUPERAGENT_MODEL_KEY: model.key };
}

function liveModelVariables(): NodeJS.ProcessEnv {
  const { env } = process;
  // A server of one's own may need no key.
  const keyless =
    env.SUPERAGENT_MODEL_URL && !env.SUPERAGENT_MODEL_KEY?.trim() && !env.SUPERAGENT_MODEL_KEY_FILE;
  const live = readModelEnvironment(keyless ? { ...env, SUPERAGENT_MODEL_KEY: 'none' } : env);
  return {
    ...live.providerVariables,
    SUPERAGENT_MODEL: live.model,
    SUPERAGENT_MODEL_URL: live.modelUrl,
    SUPERAGENT_MODEL_KEY: live.modelKey,
  };
}
