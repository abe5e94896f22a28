import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import {
  headerToken,
  httpUrl,
  optional,
  poolName,
  readEnvironment,
  required,
  SIGNING_KEY,
  urlWith,
  type Values,
  type Variable,
} from '#contracts';
import { PLATFORM_VARIABLES } from '#platforms';
import { CLOUD_VARIABLES, cloudCredentials } from './cloud-credentials.js';

const milliseconds = z.coerce.number().int().min(50).max(86_400_000);

export function port(name: string, fallback: number): Variable<number> {
  return {
    name,
    meaning: 'The port to listen on.',
    schema: z.coerce.number().int().min(0).max(65_535).default(fallback),
    fix: 'a port number, or 0 for any free port',
  };
}

/** Postgres refuses to run as root, and the user that it runs as cannot enter root's home. */
function defaultStateDirectory(): string {
  return process.getuid?.() === 0
    ? '/var/lib/superagent'
    : join(process.env.XDG_STATE_HOME || join(homedir(), '.local/state'), 'superagent');
}

/**
 * Lists every environment variable but the platforms'. Each service reads only those that it needs,
 * and so holds no other service's secret.
 */
export const VARIABLES = {
  databaseUrl: {
    name: 'DATABASE_URL',
    meaning: 'Where Postgres 15 or newer is. Without it, `up` starts a server of its own.',
    secret: true,
    schema: urlWith(/^postgres(ql)?:$/),
    fix: 'a URL such as postgres://user:password@host:5432/superagent',
  },
  redisUrl: {
    name: 'REDIS_URL',
    meaning: 'Where Redis 7 or newer, or Valkey, is. Without it, `up` starts a server of its own.',
    secret: true,
    schema: urlWith(/^rediss?:$/),
    fix: 'a URL such as redis://:password@host:6379',
  },
  host: {
    name: 'SUPERAGENT_HOST',
    meaning: 'The address that the services listen on.',
    schema: z.union([z.ipv6(), z.hostname()]).default('127.0.0.1'),
    fix: 'the address to listen on, such as 0.0.0.0',
  },
  logLevel: {
    name: 'SUPERAGENT_LOG_LEVEL',
    meaning: 'How much is logged. Under `up`, the default is `warn`.',
    schema: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    fix: 'debug, info, warn, error or silent',
  },
  stateDirectory: {
    name: 'SUPERAGENT_STATE_DIR',
    meaning: 'Holds data, generated secrets, mirrors and work. Each replica needs its own.',
    schema: z
      .string()
      .overwrite((path) => resolve(path))
      .default(defaultStateDirectory),
    fix: 'a directory',
  },
  adminToken: {
    name: 'SUPERAGENT_ADMIN_TOKEN',
    meaning: "The engine's first admin token, which the commands send. Without it, `up` makes one.",
    secret: true,
    schema: headerToken,
    fix: 'a long random string with no spaces, such as the output of `openssl rand -hex 32`',
  },
  adminUrl: {
    name: 'SUPERAGENT_URL',
    meaning: "Where the commands find the engine. Without it, they use this machine's `up`.",
    schema: httpUrl.optional(),
    fix: "the engine's address, such as https://superagent.example.com",
  },
  metricsToken: {
    name: 'SUPERAGENT_METRICS_TOKEN',
    meaning: 'Opens `/metrics` on every service, and nothing else.',
    secret: true,
    schema: headerToken.optional(),
    fix: 'a long random string with no spaces, for Prometheus to send',
  },
  replica: {
    name: 'SUPERAGENT_REPLICA',
    meaning: "An executor replica's name.",
    schema: z
      .string()
      .regex(/^[\w.-]+$/)
      .default(hostname),
    fix: 'a name of letters, digits, dots and dashes that no other replica has',
  },
  sweepMs: {
    name: 'SUPERAGENT_SWEEP_MS',
    meaning: 'How often the engine looks for lost jobs and replicas.',
    schema: milliseconds.default(2000),
    fix: 'a number of milliseconds, at least 50',
  },
  leaseMs: {
    name: 'SUPERAGENT_LEASE_MS',
    meaning:
      'How long ingest, an executor replica or the outbox keeps its work while it is silent.',
    schema: milliseconds.default(15_000),
    fix: 'a number of milliseconds, at least 50',
  },
  drainMs: {
    name: 'SUPERAGENT_DRAIN_MS',
    meaning: 'How long a replica that is stopping waits for running commands.',
    schema: milliseconds.max(10_000).default(10_000),
    fix: 'a number of milliseconds, from 50 to 10000',
  },
  sandbox: {
    name: 'SUPERAGENT_SANDBOX',
    meaning: "How the executor-pool confines the model's commands.",
    schema: z.enum(['auto', 'bubblewrap', 'sidecar', 'none']).default('auto'),
    fix: 'auto, bubblewrap, sidecar or none',
  },
  cgroup: {
    name: 'SUPERAGENT_CGROUP',
    meaning: "The cgroup in which the executor-pool or its sidecar applies Tickets' limits.",
    schema: z
      .string()
      .regex(/^(auto|off|\/.+)$/)
      .default('auto'),
    fix: 'auto, off, or the path of a cgroup that is delegated to this process',
  },
  sidecarSocket: {
    name: 'SUPERAGENT_SIDECAR_SOCKET',
    meaning: 'The socket over which the executor-pool sends commands to its sidecar.',
    schema: z.string().default('/run/superagent/sandbox.sock'),
    fix: 'a path that the executor-pool and its sidecar share',
  },
  pool: {
    name: 'SUPERAGENT_POOL',
    meaning: 'Makes a replica run only the repositories that are pinned to this pool.',
    schema: poolName.nullable().default(null),
    fix: "the name that a repository's pool setting has, in lower-case letters, digits and dashes",
  },
  bubblewrap: {
    name: 'SUPERAGENT_BWRAP',
    meaning: 'The bubblewrap that the executor-pool runs.',
    schema: z.string().default('bwrap'),
    fix: "the path of bubblewrap's program",
  },
  signingKey: SIGNING_KEY,
  model: {
    name: 'SUPERAGENT_MODEL',
    meaning: 'The model to use where no setting names one.',
    schema: z.string().default('deepseek-flash'),
    fix: 'a model as provider/model, such as openai/gpt-5.5',
  },
  modelUrl: {
    name: 'SUPERAGENT_MODEL_URL',
    meaning: 'A gateway, or your own model server.',
    schema: httpUrl.optional(),
    fix: 'the address of an OpenAI-compatible API, such as https://api.openai.com/v1',
  },
  modelKey: {
    name: 'SUPERAGENT_MODEL_KEY',
    meaning:
      "The key of the gateway, or of the default model's provider. It is required unless a provider has its own, or the model is on Bedrock or Vertex.",
    secret: true,
    schema: headerToken.optional(),
    fix: "the model provider's API key (any word, for a server that needs none)",
  },
  anthropicUrl: {
    name: 'SUPERAGENT_ANTHROPIC_URL',
    meaning:
      "Where Anthropic's models are called. Any provider can have a `SUPERAGENT_<PROVIDER>_URL`.",
    schema: httpUrl.optional(),
    fix: "the address of Anthropic's API, or of a gateway to it",
  },
  anthropicKey: {
    name: 'SUPERAGENT_ANTHROPIC_KEY',
    meaning: "Anthropic's own key. Any provider can have a `SUPERAGENT_<PROVIDER>_KEY`.",
    secret: true,
    schema: headerToken.optional(),
    fix: 'an Anthropic API key',
  },
} satisfies Record<string, Variable<unknown>>;

/** Lists those and the platforms' own, for code that must know every secret. */
export const ALL_VARIABLES: Variable<unknown>[] = [
  ...Object.values(VARIABLES),
  ...PLATFORM_VARIABLES,
];

const SERVICE_VARIABLES = {
  databaseUrl: VARIABLES.databaseUrl,
  redisUrl: VARIABLES.redisUrl,
  host: VARIABLES.host,
  logLevel: VARIABLES.logLevel,
  adminToken: optional(VARIABLES.adminToken),
  metricsToken: VARIABLES.metricsToken,
};

export interface ServiceConfig {
  databaseUrl: string;
  redisUrl: string;
  host: string;
  port: number;
  logLevel: string;
  /** Guards the metrics, and the engine's API. */
  adminToken: string | undefined;
  /** Gives access to the metrics, and nothing else. */
  metricsToken: string | undefined;
  /** Lists every secret in the environment, whether this service needs it or not. */
  secrets: string[];
  secretFiles: string[];
}

export function readServiceEnvironment<Own extends Record<string, Variable<unknown>>>(
  env: NodeJS.ProcessEnv,
  own: Own,
): Omit<ServiceConfig, 'port' | keyof Own> & Values<Own> {
  const values = readEnvironment(env, { ...SERVICE_VARIABLES, ...own });
  return { ...values, ...readSecrets(env) } as Omit<ServiceConfig, 'port' | keyof Own> &
    Values<Own>;
}

function readSecrets(env: NodeJS.ProcessEnv): Pick<ServiceConfig, 'secrets' | 'secretFiles'> {
  const secret = [...ALL_VARIABLES, ...providerVariables(env)].filter(
    (variable) => variable.secret,
  );
  const found = readEnvironment(
    env,
    Object.fromEntries(
      secret.map((variable) => [variable.name, { ...variable, schema: z.string().optional() }]),
    ),
  );
  // In a store's URL, only the password is secret.
  const secrets = Object.entries(found).flatMap(
    ([name, value]) => (name.endsWith('_URL') ? URL.parse(value ?? '')?.password : value) || [],
  );
  const secretFiles = secret
    .flatMap(({ name }) => env[`${name}_FILE`] || [])
    .map((file) => resolve(file));
  const cloud = cloudCredentials(env);
  return {
    secrets: [...secrets, ...cloud.secrets],
    secretFiles: [...new Set([...secretFiles, ...cloud.files])],
  };
}

/** Any provider can have a key and an address of its own, named as Anthropic's are. */
function providerVariables(env: NodeJS.ProcessEnv): Variable<string | undefined>[] {
  const { anthropicKey, anthropicUrl, ...others } = VARIABLES;
  const taken = Object.values(others).map(({ name }) => name);
  const own = Object.keys(env)
    .flatMap((name) => /^SUPERAGENT_\w+_(KEY(?=(_FILE)?$)|URL$)/.exec(name)?.[0] ?? [])
    .filter((name) => !taken.includes(name))
    .map((name) =>
      name.endsWith('_KEY')
        ? { ...anthropicKey, name, fix: "that provider's API key" }
        : { ...anthropicUrl, name, fix: "the address of that provider's API" },
    );
  return [...own, ...CLOUD_VARIABLES];
}

type ModelVariables = Record<'model', Variable<string>> &
  Record<'modelUrl' | 'modelKey', Variable<string | undefined>>;

/** The shared key is required unless a provider has its own, or the default model can do without. */
export function modelVariables(env: NodeJS.ProcessEnv): ModelVariables {
  const { model, modelUrl, modelKey } = VARIABLES;
  const hasOwnKey = providerVariables(env).some(
    ({ name }) => /^SUPERAGENT_.*_KEY$/.test(name) && (env[name]?.trim() || env[`${name}_FILE`]),
  );
  const mayDoWithout = /^(amazon-bedrock|google-vertex)\//.test(env[model.name]?.trim() ?? '');
  return { model, modelUrl, modelKey: hasOwnKey || mayDoWithout ? modelKey : required(modelKey) };
}

/** Returns the providers' own variables that are set, by name. */
export function readProviderVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const variables = Object.fromEntries(providerVariables(env).map((one) => [one.name, one]));
  return Object.fromEntries(
    Object.entries(readEnvironment(env, variables)).filter(
      (entry): entry is [string, string] => entry[1] !== undefined,
    ),
  );
}

/** Reads everything needed to reach the models, for a command that runs no service. */
export function readModelEnvironment(
  env: NodeJS.ProcessEnv,
): Values<ModelVariables> &
  Pick<ServiceConfig, 'secrets'> & { providerVariables: Record<string, string> } {
  return {
    ...readEnvironment(env, modelVariables(env)),
    providerVariables: readProviderVariables(env),
    secrets: readSecrets(env).secrets,
  };
}
