import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import { stopLinked, stopOnRequest } from '#domain';
import { byId, TABLES } from '#store';
import type { Handler } from '../transactions/handler.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { lockNamed } from './linked.js';

/** Stops a Ticket when the Router finds that one of its messages asks for that. */
@Injectable()
export class Stop implements Handler<'ticket.stop'> {
  constructor(private readonly transactions: Transactions) {}

  handle(
    { ticketId, triggerId, withLinked }: CommandBody<'ticket.stop'>,
    cause: Cause,
  ): Promise<CommandAnswer<'ticket.stop'>> {
    return this.transactions.run(cause, async (tx) => {
      const request = await byId(tx.db, TABLES.trigger, triggerId);
      const thread = await tx.lockThread(request.threadId);
      const { named, linked } = await lockNamed(tx, ticketId, { withLinked });
      const context = await tx.context();
      const stopped = stopOnRequest(named, thread, request, context);
      if (!stopped.ok) return stopped;
      for (const state of [stopped.state, ...stopLinked(linked, thread, request, context)])
        await tx.save(state);
      return { ok: true };
    });
  }
}
