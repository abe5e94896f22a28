import { z } from 'zod';
import { DISPOSITIONS, STAGE_LABELS, type Stage } from '#domain';
import { text, words } from './text.js';

export const listQuery = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().optional(),
  q: text.trim().optional(),
});
export type ListQuery = z.infer<typeof listQuery>;

export const triggersQuery = listQuery.extend({ disposition: z.enum(DISPOSITIONS).optional() });
export type TriggersQuery = z.infer<typeof triggersQuery>;

export const ticketsQuery = listQuery.extend({
  state: z.enum(['open', 'ended']).optional(),
  stage: z.enum(Object.keys(STAGE_LABELS) as Stage[]).optional(),
});
export type TicketsQuery = z.infer<typeof ticketsQuery>;

export const settingsSave = z.object({ revision: z.int32().min(0), value: z.unknown() });
export type SettingsSave = z.infer<typeof settingsSave>;

export const promptSave = z.strictObject({
  revision: z.int32().min(0),
  /** Null goes back to the default that ships. */
  text: text
    .trim()
    .max(20_000)
    .overwrite((given) => given.replaceAll('\r\n', '\n'))
    .nullable(),
});
export type PromptSave = z.infer<typeof promptSave>;

export const messageBody = z.strictObject({ text: words.max(65_536) });
export type MessageBody = z.infer<typeof messageBody>;

export const requestBody = messageBody.extend({ repository: words });
export type RequestBody = z.infer<typeof requestBody>;

export const retryBody = z.strictObject({ model: words.optional() }).default({});
export type RetryBody = z.infer<typeof retryBody>;

export const usageQuery = z.object({ since: z.iso.date().optional() });
export type UsageQuery = z.infer<typeof usageQuery>;

export interface Page<Item> {
  items: Item[];
  total: number;
  nextCursor: string | null;
}
