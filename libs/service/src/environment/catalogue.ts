import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { headerToken, httpUrl, poolName, SIGNING_KEY, urlWith, type Variable } from '#contracts';
import { PLATFORM_VARIABLES } from '#platforms';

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
  headStartMs: {
    name: 'SUPERAGENT_HEAD_START_MS',
    meaning:
      'For this long after a turn, the model starts on a follow-up while the remote is being read. 0 turns that off.',
    schema: z.coerce.number().int().min(0).max(86_400_000).default(600_000),
    fix: 'a number of milliseconds, or 0',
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
