import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { refuse, requestStatus, retry, stop, writeTo, type Answer, type Ticket } from '#domain';
import { hearLocal } from '#sources';
import type { Rule, Transaction } from '../transactions/transaction.js';
import { Transactions } from '../transactions/transactions.js';

/** What an operator can do to an open Ticket, by the same rules as everyone else. */
@Injectable()
export class Steering {
  constructor(private readonly transactions: Transactions) {}

  retry({ id }: Ticket, model: string | null, actor: string): Promise<Answer> {
    return this.run('ticket.retry', actor, (tx) =>
      steer(tx, id, (state) => retry(state, model, tx.now)),
    );
  }

  stop({ id }: Ticket, actor: string): Promise<Answer> {
    return this.run('ticket.stop', actor, (tx) =>
      steer(tx, id, (state) => ({ ok: true, state: stop(state, null, tx.now) })),
    );
  }

  requestStatus({ id }: Ticket, actor: string): Promise<Answer> {
    return this.run('ticket.status-request', actor, (tx) =>
      steer(tx, id, (state) => ({ ok: true, state: requestStatus(state, [], tx.now) })),
    );
  }

  write({ id, repository }: Ticket, text: string, actor: string): Promise<Answer> {
    return this.run('ticket.message', actor, async (tx) => {
      const said = hearLocal({ key: randomUUID(), repository, text }, tx.now, `local:ticket:${id}`);
      const thread = await tx.ensureThread(said.thread);
      return steer(tx, id, (state) => ({
        ok: true,
        state: writeTo(state, thread, said.heard, tx.now),
      }));
    });
  }

  private run(
    action: string,
    actor: string,
    work: (tx: Transaction) => Promise<Answer>,
  ): Promise<Answer> {
    return this.transactions.run({ actor, action }, work);
  }
}

function steer(tx: Transaction, id: number, rule: Rule): Promise<Answer> {
  return tx.applyRule(id, (state, context) =>
    state.ticket.outcome
      ? refuse(`Ticket ${id} has ended (${state.ticket.outcome}).`)
      : rule(state, context),
  );
}
