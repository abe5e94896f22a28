import { openDatabase } from '#store';
import type { Narrator } from '../narrator.js';
import type { StoryName } from '../story-names.js';
import { tellChatStory } from './chat-story.js';
import type { StoryResult } from './ending.js';
import { tellLessonStory } from './lesson-story.js';
import { tellPlanStory } from './plan-story.js';
import { tellReviewStory } from './review-story.js';
import { tellScheduleStory } from './schedule-story.js';
import type { Stage } from './stage.js';
import { tellStory } from './story.js';
import type { TestBed } from './test-bed.js';
import { Watcher } from './watcher.js';

/** A story plays the people, and throws unless the services get to its end. */
const STORIES: Record<StoryName, (stage: Stage) => Promise<StoryResult>> = {
  fix: (stage) => (stage.bed.chat ? tellChatStory(stage, stage.bed.chat) : tellStory(stage)),
  review: tellReviewStory,
  plan: tellPlanStory,
  schedule: tellScheduleStory,
  lesson: tellLessonStory,
};

export async function tell(
  name: StoryName,
  bed: TestBed,
  narrator: Narrator,
  signal: AbortSignal,
): Promise<StoryResult> {
  const database = await openDatabase(bed.addresses.databaseUrl);
  const db = database.manager;
  const watcher = new Watcher(db, narrator, signal);
  return STORIES[name]({ bed, db, watcher, narrator, signal }).finally(() => database.destroy());
}
