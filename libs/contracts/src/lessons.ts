import { z } from 'zod';
import { LESSON_STATES, type LessonUpdate } from '#domain';
import { text, words } from './text.js';

const MAX_LENGTH = 300;
const MAX_FROM_ONE_MESSAGE = 5;

export const lessonTexts = z
  .array(words.max(MAX_LENGTH))
  .min(1)
  .max(MAX_FROM_ONE_MESSAGE)
  .describe(
    'Each is one sentence that instructs a coding agent, and makes sense without the thread.',
  );

export const lessonUpdate = z.object({
  id: z.int(),
  state: z.enum(LESSON_STATES),
  branch: text.nullable(),
  pullRequestUrl: text.nullable(),
}) satisfies z.ZodType<LessonUpdate>;
