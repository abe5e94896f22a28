import { z } from 'zod';
import { isSet, readAll, readEnvironment, type Variable } from '#contracts';
import type { PlatformDefinition } from '../contract/definition.js';
import { DEFAULT_FORGE } from '../contract/repository-ref.js';
import { FORGES, PLATFORMS } from './definitions.js';
import type * as listed from './list.js';

/** Each platform's configuration under its name. It is null or absent for a platform that is off. */
export type PlatformsConfig = {
  [Name in keyof typeof listed]?: Parameters<(typeof listed)[Name]['connect']>[0] | null;
};

const CONFIGURABLE = PLATFORMS.filter(({ environment }) => environment);

export const PLATFORM_VARIABLES = PLATFORMS.flatMap(({ environment }) =>
  Object.values(environment?.variables ?? {}),
);

/** Added to an environment, this leaves only local repositories. */
export const LOCAL_ONLY = Object.fromEntries(
  CONFIGURABLE.map((platform) => [switchOf(platform).name, 'off']),
);

/**
 * Turns on these forges, unless the operator has turned them off. Their missing
 * variables are then named, and the default forge is not asked for in their place.
 */
export function needing(forges: PlatformDefinition[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const switches = forges.map((forge) => switchOf(forge).name);
  return {
    ...env,
    ...Object.fromEntries(switches.map((name) => [name, env[name]?.trim() || 'on'])),
  };
}

/** Whether a variable has a platform's prefix, and so may hold one of Superagent's credentials. */
export function isPlatformVariable(variable: string): boolean {
  return CONFIGURABLE.some(({ name }) => variable.startsWith(`${name.toUpperCase()}_`));
}

/** With no forge set up, the default one counts as on, so that its missing variables are named. */
export function isEnabled(platform: PlatformDefinition, env: NodeJS.ProcessEnv): boolean {
  if (!platform.environment) return true;
  const { wanted } = readEnvironment(env, { wanted: switchOf(platform) });
  if (wanted !== undefined) return wanted;
  if (platform.environment.enabledBy.some((variable) => isSet(env, variable))) return true;
  return (
    platform.name === DEFAULT_FORGE &&
    !FORGES.some((other) => other !== platform && isEnabled(other, env))
  );
}

export function readPlatformsEnvironment(env: NodeJS.ProcessEnv): PlatformsConfig {
  const entries = readAll(
    ...CONFIGURABLE.map(
      (platform) => () =>
        [platform.name, isEnabled(platform, env) ? platform.environment?.read(env) : null] as const,
    ),
  );
  return Object.fromEntries(entries);
}

/** Null if the platform is off. */
export function configOf(
  { name, environment }: PlatformDefinition,
  config: PlatformsConfig,
): object | null {
  return environment ? (config[name as keyof PlatformsConfig] ?? null) : {};
}

/** The addresses of the platforms that are on. */
export function platformAddresses(env: NodeJS.ProcessEnv): string[] {
  return PLATFORMS.filter((platform) => isEnabled(platform, env)).flatMap(({ environment }) =>
    environment ? readEnvironment(env, { address: environment.address }).address : [],
  );
}

/** Tells the operator why a platform is off, and how to turn it on. */
export function howToConnect(platform: PlatformDefinition): string {
  const { title, environment } = platform;
  return `Superagent is not connected to ${title.en}. Set ${String(environment?.needs)}, leave ${switchOf(platform).name} unset, and start it again.`;
}

export function switchOf({ name, title }: PlatformDefinition): Variable<boolean | undefined> {
  return {
    name: `SUPERAGENT_${name.toUpperCase()}`,
    meaning: `Overrides whether ${title.en} is used, which otherwise follows from its variables.`,
    schema: z.stringbool().optional(),
    fix: `on, or off to work without ${title.en}`,
  };
}
