import { z } from 'zod';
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

const seconds = z.number().positive().max(86_400);

/** Every setting, with its default. `object` decides what becomes of an unknown key. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the schemas are the types
function groups(object: typeof z.object) {
  const model = object({
    name: words.nullable().default(null),
    contextTokens: z.int().min(1000).nullable().default(null),
    seesImages: z.boolean().nullable().default(null),
  }).prefault({});

  return {
    sources: object({
      github: object({
        repositories: z.array(object({ name: repositoryName })).default([]),
      }).prefault({}),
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
      prepareSeconds: seconds.default(600),
      commandSeconds: seconds.default(600),
      maxStepsPerTurn: z.int().min(1).default(300),
      modelRetrySeconds: z.array(seconds).default([15, 30, 60]),
    }),
    deployment: object({ backoffScale: z.number().positive().max(100).default(1) }),
  };
}

/** For what people send: a misspelt key is refused. */
export const SETTINGS_INPUT = groups(z.strictObject as typeof z.object);

/** For what is stored: a newer release may have added keys. */
export const SETTINGS_STORED = groups(z.object);

export type SettingsGroup = keyof typeof SETTINGS_STORED;
export type Settings = { [Group in SettingsGroup]: z.infer<(typeof SETTINGS_STORED)[Group]> };
export type ModelSettings = Settings['execution']['model'];

export const SETTINGS_GROUPS = Object.keys(SETTINGS_STORED) as SettingsGroup[];

export function listensTo({ sources }: Settings, repository: string): boolean {
  return sources.github.repositories.some(
    ({ name }) => name.toLowerCase() === repository.toLowerCase(),
  );
}
