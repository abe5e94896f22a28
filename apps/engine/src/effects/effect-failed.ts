import { Injectable } from '@nestjs/common';
import { Counter, Registry } from 'prom-client';
import type { CommandAnswer, CommandBody } from '#contracts';
import { afterFailure, EFFECT_KINDS, noteEvalFailure, refuse } from '#domain';
import { noteKindFailed, TABLES } from '#store';
import { apologiseForLessons } from '../lessons/notebook.js';
import type { Handler } from '../transactions/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { lockFinishedRun, UNCLAIMED } from './finished-run.js';

@Injectable()
export class EffectFailed implements Handler<'effect.failed'> {
  private readonly failures: Counter;

  constructor(
    private readonly transactions: Transactions,
    registry: Registry,
  ) {
    this.failures = new Counter({
      name: 'superagent_effect_failures_total',
      help: 'Tries of an Effect that failed.',
      labelNames: ['kind'],
      registers: [registry],
    });
    for (const kind of EFFECT_KINDS) this.failures.inc({ kind }, 0);
  }

  handle(
    body: CommandBody<'effect.failed'>,
    cause: Cause,
  ): Promise<CommandAnswer<'effect.failed'>> {
    return this.transactions.run(cause, async (tx) => {
      const effect = await lockFinishedRun(tx, body, { failed: true });
      if (!effect) return refuse('The claim is gone.');

      // A failure of an old generation does not count against the new one.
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
      if (tries?.parkedAt && effect.kind === 'lessons')
        await apologiseForLessons(tx, effect.payload.repository);
      this.failures.inc({ kind: effect.kind });
      return {
        ok: true,
        retryInMs: tries && !tries.parkedAt ? tries.dueAt.getTime() - tx.now.getTime() : null,
      };
    });
  }
}
