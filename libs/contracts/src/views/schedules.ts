import { z } from 'zod';
import { explanation, time } from './records.js';
import { stageName } from './tickets.js';

export const scheduleView = z.object({
  name: z.string(),
  enabled: z.boolean(),
  cron: z.string(),
  timeZone: z.string(),
  when: z.object({ en: z.string(), zh: z.string() }).describe('The cron line, in words.'),
  repository: z.string(),
  request: z.string(),
  owner: z.string(),
  chat: z.string().nullable(),
  issue: z.int().nullable(),
  nextRuns: z.array(time),
  lastRuns: z
    .array(
      z.object({
        triggerId: z.string(),
        at: time,
        disposition: z.string(),
        explanation,
        ticket: z
          .object({ id: z.int(), stage: stageName.nullable(), outcome: z.string().nullable() })
          .nullable(),
      }),
    )
    .describe('Newest first.'),
});

export type ScheduleView = z.output<typeof scheduleView>;
