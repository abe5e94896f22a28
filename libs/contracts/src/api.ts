import { z } from 'zod';
import { DISPOSITIONS, STAGE_LABELS, type Stage } from '#domain';
import { text } from './text.js';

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

export interface Page<Item> {
  items: Item[];
  total: number;
  nextCursor: string | null;
}
