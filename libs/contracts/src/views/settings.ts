import { z } from 'zod';
import { time } from './records.js';

const revision = z.int().describe('0 until the first save.');
const saved = { revision, author: z.string(), createdAt: time };

export const settingsView = z.object({ revision, value: z.unknown() });
export const settingsFormView = z.object({ schema: z.unknown(), defaults: z.unknown() });
export const settingsRevisionView = settingsView.extend(saved);

export const promptView = z.object({
  revision,
  text: z.string(),
  shipped: z.string().describe('The default of this release.'),
  shippedWhenEdited: z.string().nullable().describe('The default when the team wrote its own.'),
});
export const promptRevisionView = z.object({ ...saved, text: z.string() });

export const configurationView = z.object({
  settings: z.record(z.string(), settingsView),
  prompts: z.record(z.string(), promptView),
});

export type SettingsView = z.output<typeof settingsView>;
export type SettingsFormView = z.output<typeof settingsFormView>;
export type SettingsRevisionView = z.output<typeof settingsRevisionView>;
export type PromptView = z.output<typeof promptView>;
export type PromptRevisionView = z.output<typeof promptRevisionView>;
export type ConfigurationView = z.output<typeof configurationView>;
