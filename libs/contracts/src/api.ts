import { z } from 'zod';
import { LESSON_STATES, DISPOSITIONS, STAGE_LABELS, type Stage } from '#domain';
import { text, words } from './text.js';
import { complaint } from './complaints.js';
import { oneHost } from './hosts.js';

export const listQuery = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().optional().describe('The nextCursor of the page before.'),
  q: text.trim().max(2000).optional().describe('What to search for.'),
});
export type ListQuery = z.infer<typeof listQuery>;

const timedQuery = listQuery.extend({ since: z.iso.datetime({ offset: true }).optional() });
export type TimedQuery = z.infer<typeof timedQuery>;

export const rowId = z.coerce.number().pipe(z.int32().positive());

export const triggersQuery = timedQuery.extend({
  disposition: z.enum(DISPOSITIONS).optional(),
  refused: text.optional().describe("A sender's id: only the requests that they were refused."),
  threadId: text.optional(),
});
export type TriggersQuery = z.infer<typeof triggersQuery>;

export const ticketsQuery = timedQuery.extend({
  state: z.enum(['open', 'ended', 'needs-person']).optional(),
  stage: z.enum(Object.keys(STAGE_LABELS) as Stage[]).optional(),
  outcome: z.enum(['completed', 'dropped', 'stopped', 'merged', 'closed']).optional(),
  slot: z.enum(['held', 'awaited']).optional(),
  requester: text.optional().describe("A requester's id."),
});
export type TicketsQuery = z.infer<typeof ticketsQuery>;

export const evalsQuery = timedQuery.extend({
  result: z
    .enum([
      'running',
      'accept',
      'would-accept',
      'dismissed',
      'superseded',
      'attach',
      'answer',
      'remember',
      'stop',
      'status',
      'ignore',
      'refuse',
      'unavailable',
      'requeued',
    ])
    .optional(),
});
export type EvalsQuery = z.infer<typeof evalsQuery>;

export const observedBody = z
  .strictObject({
    triggerId: text
      .optional()
      .describe('Says which, if the Eval would accept several pieces of work.'),
  })
  .default({});
export type ObservedBody = z.infer<typeof observedBody>;

export const lessonsQuery = timedQuery.extend({
  state: z.enum(LESSON_STATES).optional(),
  repository: text.optional(),
});
export type LessonsQuery = z.infer<typeof lessonsQuery>;

export const messagesQuery = timedQuery.extend({
  state: z.enum(['waiting', 'sent', 'dropped']).optional(),
  ticketId: rowId.optional(),
  threadId: text.optional(),
});
export type MessagesQuery = z.infer<typeof messagesQuery>;

export const auditQuery = timedQuery.extend({
  actors: z
    .enum(['operators', 'all'])
    .default('operators')
    .describe('operators has the hosts that people opened too, and all adds the services.'),
});
export type AuditQuery = z.infer<typeof auditQuery>;

export const transcriptQuery = z.object({
  limit: listQuery.shape.limit,
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, 'Use the nextCursor of an earlier page of this transcript')
    .optional(),
  q: listQuery.shape.q,
});
export type TranscriptQuery = z.infer<typeof transcriptQuery>;

export const offsetQuery = listQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{0,9}$/, 'Use the nextCursor of an earlier page of this list')
    .optional(),
});
export type OffsetQuery = z.infer<typeof offsetQuery>;

export const searchQuery = z.object({
  q: words.max(2000),
  limit: z.coerce.number().int().min(1).max(200).default(10).describe('Of each kind.'),
});
export type SearchQuery = z.infer<typeof searchQuery>;

export const whyQuery = z.object({
  url: words.max(2000).describe("A link as it was pasted, #12, or a Trigger's id."),
});
export type WhyQuery = z.infer<typeof whyQuery>;

export const settingsSave = z.object({ revision: z.int32().min(0), value: z.unknown() });
export type SettingsSave = z.infer<typeof settingsSave>;

export const promptSave = z.strictObject({
  revision: z.int32().min(0),
  text: text
    .trim()
    .min(1, complaint('Write the prompt, or go back to the default', '请填写提示词，或恢复默认'))
    .max(20_000, complaint('Write at most 20,000 characters', '最多 20,000 个字符'))
    .overwrite((given) => given.replaceAll('\r\n', '\n'))
    .nullable()
    .describe('Null goes back to the default that ships.'),
});
export type PromptSave = z.infer<typeof promptSave>;

export const configurationSave = z.strictObject({
  settings: z.record(z.string(), settingsSave).default({}),
  prompts: z.record(z.string(), promptSave).default({}),
  filterAdded: z
    .boolean()
    .optional()
    .describe('Give each repository that this adds a filtered network, unless it has settings.'),
});
export type ConfigurationSave = z.infer<typeof configurationSave>;

export const messageBody = z.strictObject({ text: words.max(65_536) });
export type MessageBody = z.infer<typeof messageBody>;

export const hostBody = z.strictObject({ host: oneHost });
export type HostBody = z.infer<typeof hostBody>;

export const requestBody = messageBody.extend({ repository: words });
export type RequestBody = z.infer<typeof requestBody>;

export const retryBody = z.strictObject({ model: words.optional() }).default({});
export type RetryBody = z.infer<typeof retryBody>;

export const pauseBody = z
  .strictObject({ hard: z.boolean().default(false).describe('Cancel the running turns too.') })
  .prefault({});
export type PauseBody = z.infer<typeof pauseBody>;

export const unsubscribeQuery = z.strictObject({
  ticketId: rowId.optional().describe("Only this Ticket's. By default, every one."),
});
export type UnsubscribeQuery = z.infer<typeof unsubscribeQuery>;

export const role = z.enum(['admin', 'viewer']);
export type Role = z.infer<typeof role>;

export const tokenBody = z.strictObject({ name: words.max(60), role });
export type TokenBody = z.infer<typeof tokenBody>;

export const usageQuery = z.object({ since: z.iso.date().optional() });
export type UsageQuery = z.infer<typeof usageQuery>;

export interface Page<Item> {
  items: Item[];
  total: number;
  /** A search stops counting at a limit, and then there may be more than `total`. */
  totalIsExact: boolean;
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodType<Page<z.output<Item>>, Page<z.input<Item>>> {
  return z.object({
    items: z.array(item),
    total: z.int(),
    totalIsExact: z.boolean().describe('False when a search stopped counting.'),
    nextCursor: z.string().nullable(),
  });
}

/** Describes one thing that is wrong with a request. A 400 lists them as `errors`. */
export interface FieldError {
  path: (string | number)[];
  message: string;
  /** The message in Chinese, for a setting or a prompt. */
  zh?: string;
}
