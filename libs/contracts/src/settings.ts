import { z } from 'zod';
import { sameRepository } from '#domain';
import { words } from './text.js';

export const repositoryName = z
  .string()
  .trim()
  .regex(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'Write a repository as owner/name, such as acme/shop');

const login = z
  .string()
  .trim()
  .overwrite((name) => name.replace(/^@/, ''))
  .regex(/^[\w-]+(\[bot\])?$/, 'Write a GitHub login, such as octocat or dependabot[bot]');

const path = words
  .regex(/^\/./, 'Write an absolute path')
  .overwrite((given) => given.replace(/(?<=.)\/+$/, ''));
const script = words.overwrite((given) => given.replaceAll('\r\n', '\n'));
const seconds = z.number().positive().max(86_400);
const limit = z.number().positive().nullable();

/** Superagent's own credentials and variables must not be handed to a command under any setting. */
const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'Write the name of an environment variable')
  .regex(
    /^(?!SUPERAGENT_|GITHUB_|FEISHU_|DATABASE_URL|REDIS_URL)/,
    "That is one of Superagent's own variables",
  );

/** Every setting, with its default. `object` decides what becomes of an unknown key. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the schemas are the types
function schemas(object: typeof z.object) {
  const price = z.number().min(0);
  const model = object({
    name: words.nullable().default(null),
    api: z.enum(['openai', 'anthropic']).nullable().default(null),
    contextTokens: z.int().min(1000).nullable().default(null),
    seesImages: z.boolean().nullable().default(null),
    /** US dollars for a million tokens. */
    prices: object({ input: price, cachedInput: price, output: price }).nullable().default(null),
  }).prefault({});

  const unlimited = {
    tokens: limit.default(null),
    cost: limit.default(null),
    steps: limit.default(null),
  };

  const repository = object({
    name: z.union([repositoryName, path]),
    prepare: z
      .union([z.enum(['checkout', 'none']), object({ command: script })])
      .default('checkout'),
    setup: script.nullable().default(null),
    setupSecrets: z.array(variableName).default([]),
    dependencyCache: z.boolean().default(false),
    mounts: z.array(object({ path, writable: z.boolean().default(false) })).default([]),
    variables: z.record(z.string().regex(/^(?!SUPERAGENT_)[A-Za-z_]\w*$/), words).default({}),
    network: z.boolean().default(true),
    allowWorkflowChanges: z.boolean().default(false),
  });

  const groups = {
    sources: object({
      github: object({
        repositories: z.array(object({ name: repositoryName })).default([]),
      }).prefault({}),
      local: object({ repositories: z.array(object({ name: path })).default([]) }).prefault({}),
      reviewQuietSeconds: seconds.default(10),
    }),
    policy: object({
      github: object({
        allowlist: z.array(login).default([]),
        allowWriters: z.boolean().default(true),
      }).prefault({}),
    }),
    evaluation: object({ model, timeoutSeconds: seconds.default(120) }),
    execution: object({
      model,
      slotsPerReplica: z.int().min(1).max(1000).default(3),
      maxSlots: z.int().min(1).nullable().default(null),
      workRoot: path.nullable().default(null),
      repositories: z.array(repository).default([]),
      blockedCommands: z
        .array(z.string().regex(/^\w[\w.+-]*$/, "Write a command's bare name"))
        .default(['gh', 'lark-cli', 'sudo']),
      prepareSeconds: seconds.default(600),
      foregroundSeconds: seconds.default(5),
      subagentForegroundSeconds: seconds.default(60),
      backgroundSeconds: seconds.default(1800),
      modelRetrySeconds: z.array(seconds).default([15, 30, 60]),
      providerProbeSeconds: seconds.default(30),
      budgets: object({
        ticket: object({
          ...unlimited,
          cost: limit.default(20),
          steps: limit.default(1000),
        }).prefault({}),
        daily: object(unlimited).prefault({}),
        monthly: object(unlimited).prefault({}),
      }).prefault({}),
      autoMerge: object({
        ownOnly: z.boolean().default(true),
        readyOnly: z.boolean().default(true),
        approvals: z.int().min(0).default(1),
        linesUnder: z.int().positive().nullable().default(200),
        method: z.enum(['squash', 'merge', 'rebase']).default('squash'),
      }).prefault({}),
    }),
    deployment: object({ backoffScale: z.number().positive().max(100).default(1) }),
  };
  return { groups, model, repository };
}

const stored = schemas(z.object);

/** For what people send: a misspelt key is refused. */
export const SETTINGS_INPUT = schemas(z.strictObject as typeof z.object).groups;

/** For what is stored: a newer release may have added keys. */
export const SETTINGS_STORED = stored.groups;
export const modelSettings = stored.model;

export type SettingsGroup = keyof typeof SETTINGS_STORED;
export type Settings = { [Group in SettingsGroup]: z.infer<(typeof SETTINGS_STORED)[Group]> };
export type ModelSettings = z.infer<typeof modelSettings>;
export type RepositorySettings = z.infer<typeof stored.repository>;

export const SETTINGS_GROUPS = Object.keys(SETTINGS_STORED) as SettingsGroup[];

export function listensTo({ sources: { github, local } }: Settings, repository: string): boolean {
  return [...github.repositories, ...local.repositories].some(({ name }) =>
    sameRepository(name, repository),
  );
}

export function repositorySettings({ execution }: Settings, name: string): RepositorySettings {
  return (
    execution.repositories.find((own) => sameRepository(own.name, name)) ??
    stored.repository.parse({ name })
  );
}
