import { repositorySettings } from '#contracts';
import { apologise, type Notebook } from '#domain';
import { listensTo } from '#platforms';
import { byId, lockLessons, TABLES } from '#store';
import type { Transaction } from '../transactions/transaction.js';

export async function lockNotebook(
  tx: Transaction,
  repository: string,
  texts: string[],
): Promise<Notebook> {
  return {
    isEnabled: await takesLessons(tx, repository),
    known: await lockLessons(tx.db, repository),
    newIds: await tx.nextIds('lesson_ids', texts.length),
  };
}

export async function takesLessons(tx: Transaction, repository: string): Promise<boolean> {
  const settings = await tx.settings();
  return listensTo(settings, repository) && repositorySettings(settings, repository).lessons;
}

/** Tells everyone who is waiting to hear of a lesson that it could not be proposed. */
export async function apologiseForLessons(tx: Transaction, repository: string): Promise<void> {
  for (const lesson of await lockLessons(tx.db, repository))
    if (lesson.owesReply)
      await tx.apply(
        apologise(lesson, await byId(tx.db, TABLES.trigger, lesson.triggerId), tx.now),
      );
}
