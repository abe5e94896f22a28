import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { CommandAnswer, CommandBody } from '#contracts';
import { beginEval, refuse } from '#domain';
import { TABLES, waitingTriggers } from '#store';
import type { Handler } from '../commands/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';

/** Gives the Thread's unfinished Eval, or else makes its waiting Triggers the next batch. */
@Injectable()
export class BeginEval implements Handler<'eval.begin'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    { threadId }: CommandBody<'eval.begin'>,
    cause: Cause,
  ): Promise<CommandAnswer<'eval.begin'>> {
    return this.transactions.run(cause, async (tx) => {
      await tx.lockThread(threadId);
      const running = await tx.db.findOneBy(TABLES.eval, { threadId, endedAt: IsNull() });
      if (running) return { ok: true, evalId: running.id };

      const batch = await waitingTriggers(tx.db, threadId);
      if (batch.length === 0) return refuse('No Trigger is waiting.');
      const id = await tx.nextId('eval_ids');
      await tx.apply(
        beginEval(
          { id, threadId, policyVersion: (await tx.settings()).revisions.policy },
          batch,
          tx.now,
        ),
      );
      return { ok: true, evalId: id };
    });
  }
}
