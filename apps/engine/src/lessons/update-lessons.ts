import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import { updateLesson } from '#domain';
import { byId, lockLessons, TABLES } from '#store';
import type { Handler } from '../transactions/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';

/** Records what has become of a repository's lessons on its forge. */
@Injectable()
export class UpdateLessons implements Handler<'lessons.update'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    { repository, updates }: CommandBody<'lessons.update'>,
    cause: Cause,
  ): Promise<CommandAnswer<'lessons.update'>> {
    return this.transactions.run(cause, async (tx) => {
      for (const lesson of await lockLessons(tx.db, repository)) {
        const update = updates.find(({ id }) => id === lesson.id);
        if (!update) continue;
        const taughtIn = await byId(tx.db, TABLES.trigger, lesson.triggerId);
        await tx.apply(updateLesson(lesson, update, taughtIn, tx.now));
      }
      return { ok: true };
    });
  }
}
