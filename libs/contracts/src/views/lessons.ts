import { z } from 'zod';
import { LESSON_STATES } from '#domain';
import { time } from './records.js';

export const lessonView = z.object({
  id: z.int(),
  repository: z.string(),
  text: z.string().describe('As it was proposed. The team may have reworded it.'),
  state: z.enum(LESSON_STATES),
  teacher: z.string(),
  triggerId: z.string().describe('The message that taught it.'),
  sourceUrl: z.string().describe('Empty if that message has no address.'),
  branch: z.string().nullable(),
  pullRequestUrl: z.string().nullable(),
  createdAt: time,
});
export type LessonView = z.output<typeof lessonView>;
