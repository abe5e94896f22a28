import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import { decide, requestEval } from '#domain';
import { TABLES, triggersById, waitingTriggers } from '#store';
import type { Handler } from '../commands/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';

@Injectable()
export class Decide implements Handler<'eval.decide'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    { evalId, proposal }: CommandBody<'eval.decide'>,
    cause: Cause,
  ): Promise<CommandAnswer<'eval.decide'>> {
    return this.transactions.run(cause, async (tx) => {
      const { threadId } = await tx.db.findOneByOrFail(TABLES.eval, { id: evalId });
      const thread = await tx.lockThread(threadId);
      const evaluation = await tx.db.findOneByOrFail(TABLES.eval, { id: evalId });
      const judging = {
        evaluation,
        thread,
        batch: await triggersById(tx.db, evaluation.triggerIds),
        named: 'ticketId' in proposal ? await tx.lockTicket(proposal.ticketId) : null,
        newTicketId: proposal.action === 'accept' ? await tx.nextId('ticket_ids') : null,
      };
      const decided = decide(judging, proposal, tx.now);
      if (!decided.ok) return decided;

      const { changes, ...answer } = decided;
      await tx.apply(changes);
      // A retried Eval keeps its old batch, so what came meanwhile may have no run of its own left.
      if (answer.undecided.length === 0 && (await waitingTriggers(tx.db, threadId)).length > 0)
        await tx.apply([requestEval(threadId)]);
      return answer;
    });
  }
}
