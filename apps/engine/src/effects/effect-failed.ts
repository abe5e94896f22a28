import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import { afterFailure, noteEvalFailure, refuse } from '#domain';
import { noteKindFailed, TABLES } from '#store';
import type { Handler } from '../commands/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { lockEndedRun, UNCLAIMED } from './ended-run.js';

@Injectable()
export class EffectFailed implements Handler<'effect.failed'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    body: CommandBody<'effect.failed'>,
    cause: Cause,
  ): Promise<CommandAnswer<'effect.failed'>> {
    return this.transactions.run(cause, async (tx) => {
      const effect = await lockEndedRun(tx, body, { failed: true });
      if (!effect) return refuse('The claim is gone.');

      // An old generation's failure is not held against the new one.
      const current = effect.generation === body.generation;
      const tries = current
        ? afterFailure(effect.kind, effect, body.failure, {
            now: tx.now,
            ...(await tx.settings()).deployment,
          })
        : null;
      await tx.db.update(TABLES.effect, { id: effect.id }, { ...tries, ...UNCLAIMED });
      if (effect.kind !== 'delivery') await noteKindFailed(tx.db, effect.kind, body.failure.error);
      if (tries && effect.kind === 'assessment') {
        await tx.apply(
          noteEvalFailure(
            await tx.db.findBy(TABLES.trigger, {
              threadId: effect.payload.threadId,
              awaitsEval: true,
            }),
            body.failure.error,
            tries.parkedAt !== null,
          ),
        );
      }
      return {
        ok: true,
        retryInMs: tries && !tries.parkedAt ? tries.dueAt.getTime() - tx.now.getTime() : null,
      };
    });
  }
}
