import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Queues } from '#queues';
import { Logger } from '#service';
import { headsOf, type EffectGroup } from '#store';
import { Transactions } from '../transactions/transactions.js';

/** Adds the jobs that a commit has made due. If it dies before that, the sweep does. */
@Injectable()
export class Dispatcher {
  constructor(
    transactions: Transactions,
    private readonly database: DataSource,
    private readonly queues: Queues,
    log: Logger,
  ) {
    transactions.onCommit(({ groups, events, deadlines }) => {
      // These are an operator's own doing, and somebody is waiting for them.
      for (const id of events) queues.addEvent({ id, urgent: true });
      for (const { ticketId, inMs } of deadlines) {
        const command = {
          name: 'ticket.due',
          key: `ticket.due ${randomUUID()}`,
          actor: 'engine',
          body: { ticketId },
          replyTo: null,
        };
        queues.addCommand(command, inMs);
      }
      this.release(groups).catch((error: unknown) =>
        log.warn({ error }, 'Effects are left to the sweep'),
      );
    });
  }

  /**
   * Reads the heads after the commit, not within it. Of two transactions that race, one finishing a
   * head and one adding to its group, the later then always sees the other's work.
   */
  private async release(groups: EffectGroup[]): Promise<void> {
    if (groups.length === 0) return;
    for (const head of await headsOf(this.database.manager, groups)) this.queues.addEffect(head);
  }
}
