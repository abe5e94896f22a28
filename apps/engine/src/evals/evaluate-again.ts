import { Injectable } from '@nestjs/common';
import { evaluateAgain, type Answer, type Trigger } from '#domain';
import { byId, TABLES } from '#store';
import { Transactions } from '../transactions/transactions.js';

@Injectable()
export class EvaluateAgain {
  constructor(private readonly transactions: Transactions) {}

  evaluate({ id, threadId }: Pick<Trigger, 'id' | 'threadId'>, actor: string): Promise<Answer> {
    return this.transactions.run({ actor, action: 'trigger.evaluate' }, async (tx) => {
      await tx.lockThread(threadId);
      const again = evaluateAgain(await byId(tx.db, TABLES.trigger, id));
      if (!again.ok) return again;
      await tx.apply(again.changes);
      return { ok: true };
    });
  }
}
