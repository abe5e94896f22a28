import { Injectable } from '@nestjs/common';
import type { CommandAnswer, CommandBody } from '#contracts';
import {
  afterSending,
  continueIn,
  refuse,
  notifyOfDroppedMessage,
  type TicketState,
} from '#domain';
import { listeningStateOf } from '#platforms';
import { byId, noteKindSucceeded, rows, TABLES } from '#store';
import type { Handler } from '../transactions/handler.js';
import type { Transaction } from '../transactions/transaction.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { lockFinishedRun, UNCLAIMED } from './finished-run.js';

@Injectable()
export class EffectDone implements Handler<'effect.done'> {
  constructor(private readonly transactions: Transactions) {}

  handle(body: CommandBody<'effect.done'>, cause: Cause): Promise<CommandAnswer<'effect.done'>> {
    return this.transactions.run(cause, async (tx) => {
      const { sending } = body;
      const elsewhere =
        sending?.sent && sending.thread ? await tx.ensureThread(sending.thread) : null;
      const sender =
        elsewhere || sending?.sent === false ? await lockSender(tx, body.effectId) : null;
      const effect = await lockFinishedRun(tx, body, { failed: false });
      if (!effect) return refuse('The claim is gone.');

      await noteKindSucceeded(tx.db, effect.kind);
      if (effect.kind === 'reply' && sending) {
        const message = await byId(tx.db, TABLES.message, effect.payload.messageId);
        const threadId = elsewhere?.id ?? message.threadId;
        await tx.apply([afterSending({ ...message, threadId }, sending, tx.now)]);
        if (sender && !sending.sent)
          await tx.save(notifyOfDroppedMessage(sender, message, sending.reason, tx.now));
        // Where nothing is heard, the Ticket's later messages would be dropped.
        if (sender && elsewhere && listeningStateOf(await tx.settings(), elsewhere) !== 'ignored')
          await tx.save(continueIn(sender, elsewhere, tx.now));
      }
      // An Effect that was updated while it ran has to run again.
      const { id } = effect;
      await (effect.generation === body.generation
        ? rows(tx.db, 'DELETE FROM effects WHERE id = $1', [id])
        : tx.db.update(TABLES.effect, { id }, UNCLAIMED));
      return { ok: true };
    });
  }
}

/** Locks the Ticket whose message an Effect sends. Tickets must be locked before Effects. */
async function lockSender(tx: Transaction, id: string): Promise<TicketState | null> {
  const effect = await tx.db.findOneBy(TABLES.effect, { id });
  if (effect?.kind !== 'reply') return null;
  const { ticketId } = await byId(tx.db, TABLES.message, effect.payload.messageId);
  return ticketId === null ? null : tx.lockTicket(ticketId);
}
