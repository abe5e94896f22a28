import {
  remarksToLearnFrom,
  sameRepository,
  type Lesson,
  type Thread,
  type Trigger,
} from '#domain';
import { rows, type Db } from './database.js';
import { select } from './prepared-rows.js';
import { TABLES } from './tables.js';

/** Returns every lesson that a repository has had, oldest first. */
export async function lessonsOf(db: Db, repository: string): Promise<Lesson[]> {
  const where = 'WHERE lower(repository) = lower($1) ORDER BY id';
  const found = await select(db, TABLES.lesson, where, [repository]);
  return found.filter((lesson) => sameRepository(lesson.repository, repository));
}

/** Works like `lessonsOf`, and keeps other transactions from changing or adding to them. */
export async function lockLessons(db: Db, repository: string): Promise<Lesson[]> {
  const lock = `SELECT pg_advisory_xact_lock(hashtext('superagent.lessons'), hashtext(lower($1)))`;
  await rows(db, lock, [repository]);
  return lessonsOf(db, repository);
}

/** Returns the messages on a pull request that could teach something, oldest first. */
export async function unlearntRemarks(db: Db, thread: Thread): Promise<Trigger[]> {
  const where = 'WHERE thread_id = $1 ORDER BY occurred_at, id';
  const triggers = await select(db, TABLES.trigger, where, [thread.id]);
  return remarksToLearnFrom(thread, triggers, await lessonsOf(db, thread.repository));
}
