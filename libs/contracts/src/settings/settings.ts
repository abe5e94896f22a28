import { z } from 'zod';
import { sameRepository } from '#domain';
import { complaint } from '../complaints.js';
import { executionSettings } from './execution.js';
import { modelSettings, seconds } from './fields.js';
import { policySettings } from './policy.js';
import { repositoryOwnSettings, type RepositorySettings } from './repository.js';

export { variableName, type AgentSettings, type RepositorySettings } from './repository.js';
export * from './fields.js';
export * from './mcp-servers.js';
export { ownAllowlists } from './policy.js';

const days = z.number().min(1).max(36_500);

/**
 * These settings belong to no platform. The registry adds each platform's own to make `SETTINGS`.
 */
export const CORE_SETTINGS = {
  sources: z.object({
    reviewQuietSeconds: seconds
      .default(10)
      .describe("How long a reviewer's separate inline comments are gathered."),
  }),
  policy: policySettings,
  evaluation: z.object({
    model: modelSettings,
    timeoutSeconds: seconds.default(120).describe('For one try at an Eval. It gets three.'),
  }),
  execution: executionSettings,
  deployment: z.object({
    panelUrl: z
      .url({
        protocol: /^https?$/,
        error: complaint(
          'Write an address that starts with https:// or http://',
          '请填写以 https:// 或 http:// 开头的地址',
        ),
      })
      .nullable()
      .default(null)
      .describe('Where people open the panel. An image that cannot be uploaded is linked there.'),
    backoffScale: z
      .number()
      .positive()
      .max(100)
      .default(1)
      .describe('Multiplies the waits between tries of events and Effects.'),
    sourceSilenceSeconds: seconds
      .default(120)
      .describe('How long a poll may be overdue before its Source is a problem on the Overview.'),
    retention: z
      .object({
        directoryDays: days.default(14).describe("How long an ended Ticket's directory is kept."),
        baseDays: days
          .default(7)
          .describe('How long a prepared base is used, from when it was made.'),
        triggerBodyDays: days
          .default(90)
          .describe('How long the text of a filtered or rejected Trigger is kept.'),
        eventDays: days.default(30).describe('How long an event is kept as its platform sent it.'),
        commandDays: days
          .default(7)
          .describe("How long a command's answer is kept, in case it is repeated."),
      })
      .prefault({}),
  }),
};

export type SettingsGroup = keyof typeof CORE_SETTINGS;
export type Settings = { [Group in SettingsGroup]: z.infer<(typeof CORE_SETTINGS)[Group]> };
export const SETTINGS_GROUPS = Object.keys(CORE_SETTINGS) as SettingsGroup[];

export function repositorySettings({ execution }: Settings, name: string): RepositorySettings {
  return (
    execution.repositories.find((own) => sameRepository(own.name, name)) ??
    repositoryOwnSettings.parse({ name })
  );
}

/** Changes one repository's own settings, and gives it an entry if it has none. */
export function withRepositorySettings(
  execution: Settings['execution'],
  name: string,
  fields: Partial<RepositorySettings>,
): Settings['execution'] {
  const { repositories } = execution;
  const at = repositories.findIndex((own) => sameRepository(own.name, name));
  const changed = { ...(repositories[at] ?? repositoryOwnSettings.parse({ name })), ...fields };
  return {
    ...execution,
    repositories: at < 0 ? [...repositories, changed] : repositories.with(at, changed),
  };
}

/** A repository that is added starts with a filtered network, unless it has settings already. */
export function withFiltered(
  execution: Settings['execution'],
  added: string[],
): Settings['execution'] {
  return added
    .filter((name) => !execution.repositories.some((own) => sameRepository(own.name, name)))
    .reduce((next, name) => withRepositorySettings(next, name, { network: 'filtered' }), execution);
}

/** Lists the hosts that the settings allow a repository's commands. */
export function listedHosts(settings: Settings, name: string): string[] {
  return [...settings.execution.allowedHosts, ...repositorySettings(settings, name).allowedHosts];
}
