import { z } from 'zod';
import { CORE_SETTINGS, ownAllowlists, type Settings, type SettingsGroup } from '#contracts';
import { sameRepository } from '#domain';
import { parseRepository } from '../contract/repository-ref.js';
import { PLATFORMS, platformOf } from './definitions.js';

function partsOf(group: 'sources' | 'policy' | 'ownAllowlist'): Record<string, z.ZodType> {
  return Object.fromEntries(
    PLATFORMS.flatMap(({ name, settings: { [group]: part } }) =>
      part ? [[name, part.schema]] : [],
    ),
  );
}

const { blockedCommands } = CORE_SETTINGS.execution.shape;
const BLOCKED = [
  ...PLATFORMS.flatMap(({ command }) => command ?? []),
  ...blockedCommands.parse(undefined),
];

/** Every setting, with its default. Unknown keys are dropped: a newer release may have stored them. */
export const SETTINGS: { [Group in SettingsGroup]: z.ZodType<Settings[Group]> } = {
  ...CORE_SETTINGS,
  sources: z.object({ ...partsOf('sources'), ...CORE_SETTINGS.sources.shape }),
  policy: z.object({
    ...CORE_SETTINGS.policy.shape,
    repositories: ownAllowlists(partsOf('ownAllowlist')),
    ...partsOf('policy'),
  }),
  execution: CORE_SETTINGS.execution.extend({
    blockedCommands: blockedCommands
      .unwrap()
      .default(BLOCKED)
      .meta({ ...blockedCommands.meta() }),
  }),
};

export function repositoriesOf({ sources }: Pick<Settings, 'sources'>): string[] {
  return PLATFORMS.flatMap(({ scopes }) => scopes.summary(sources).repositories);
}

export function listensTo(settings: Pick<Settings, 'sources'>, repository: string): boolean {
  return repositoriesOf(settings).some((name) => sameRepository(name, repository));
}

export function isForgePaused({ sources }: Pick<Settings, 'sources'>, repository: string): boolean {
  return platformOf(repository).scopes.summary(sources).paused;
}

/** Adds a repository to its forge's list. `others` are more settings of that forge to change with it. */
export function withRepository(
  sources: Settings['sources'],
  repository: string,
  others: object = {},
): Settings['sources'] {
  const { name: forge, settings } = platformOf(repository);
  const own = settings.sources.from(sources) as { repositories: object[] };
  const repositories = [...own.repositories, { name: parseRepository(repository).name }];
  return SETTINGS.sources.parse({ ...sources, [forge]: { ...own, ...others, repositories } });
}
