import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import { holdsEpoch, NO_SUCH_MESSAGE, refuse, teachThrough } from '#domain';
import { byId, TABLES } from '#store';
import type { Handler } from '../transactions/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { lockNotebook } from './notebook.js';

/** Takes the lessons that a model has drawn from one of a Ticket's messages. */
@Injectable()
export class Teach implements Handler<'lessons.teach'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    { ticketId, epoch, triggerId, lessons: texts }: CommandBody<'lessons.teach'>,
    cause: Cause,
  ): Promise<CommandAnswer<'lessons.teach'>> {
    return this.transactions.run(cause, async (tx) => {
      const trigger = await tx.db.findOneBy(TABLES.trigger, { id: triggerId });
      if (!trigger) return refuse(NO_SUCH_MESSAGE);
      const state = await tx.lockTicket(ticketId);
      if (!state || (epoch !== undefined && !holdsEpoch(state.ticket, epoch)))
        return refuse('This Executor no longer runs the Ticket.');

      const thread = await byId(tx.db, TABLES.thread, trigger.threadId);
      const notebook = await lockNotebook(tx, state.ticket.repository, texts);
      const taught = teachThrough(state, { trigger, thread, texts }, notebook, tx.now);
      if (!taught.ok) return taught;
      await tx.apply(taught.changes);
      return {
        ok: true,
        added: taught.added.map(({ text }) => text),
        declined: taught.repeated.flatMap((one) => (one.state === 'declined' ? one.text : [])),
      };
    });
  }
}
