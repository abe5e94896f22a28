import { compose } from '../messages/message.js';
import type { Change } from '../types/change.js';
import type { Lesson, LessonUpdate } from '../types/lesson.js';
import type { Thread } from '../types/thread.js';
import type { Trigger } from '../types/trigger.js';
import { lessonPhrases } from './phrases.js';

/** No Ticket's short name is a date, so none is bound to such a branch. */
const PREFIX = 'superagent-lessons/';

/** Each pull request of lessons gets a branch of its own. `attempt` counts from 1. */
export function lessonsBranch(now: Date, attempt: number): string {
  return `${PREFIX}${now.toISOString().slice(0, 10)}.${attempt}`;
}

export function isOfLessons({ pullRequest }: Thread): boolean {
  return pullRequest !== null && !pullRequest.fromFork && pullRequest.headBranch.startsWith(PREFIX);
}

/** Stores what has become of a lesson, and answers its teacher once it has been proposed. */
export function updateLesson(
  lesson: Lesson,
  update: LessonUpdate,
  taughtIn: Trigger,
  now: Date,
): Change[] {
  const row = { ...lesson, ...update };
  if (!row.owesReply || row.state === 'waiting') return [{ type: 'lesson', row }];
  const words = lessonPhrases(row.language);
  const where = row.pullRequestUrl
    ? words.proposed(row.pullRequestUrl)
    : words.onBranch(String(row.branch));
  const text = row.state === 'offered' ? where : words[row.state];
  return answered(row, taughtIn, text, now);
}

/** The lesson is kept for an operator's Retry, but its teacher is not left waiting for that. */
export function apologise(lesson: Lesson, taughtIn: Trigger, now: Date): Change[] {
  return answered(lesson, taughtIn, lessonPhrases(lesson.language).failed, now);
}

function answered(lesson: Lesson, to: Trigger, text: string, now: Date): Change[] {
  return [
    { type: 'lesson', row: { ...lesson, owesReply: false } },
    ...compose({ id: `lesson-${lesson.id}`, ticketId: null, kind: 'answer', to, text }, now),
  ];
}
