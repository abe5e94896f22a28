import { Injectable } from '@nestjs/common';
import { DataSource, In } from 'typeorm';
import type { CommandAnswer, CommandBody } from '#contracts';
import { refuse, triage } from '#domain';
import { byId, followersOf, readSettings, select, TABLES, triggersToTriage } from '#store';
import type { Handler } from '../transactions/handler.js';
import { gateContextOf } from '../intake/gate-context.js';
import { Mandates } from '../tickets/mandates.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { Rechecks } from './rechecks.js';
import { loadsOf, lockLoads } from './requesters.js';

/**
 * Returns the Thread's unfinished Eval if there is one. Otherwise it handles the Triggers that need
 * no model, and starts an Eval for the rest.
 */
@Injectable()
export class BeginEval implements Handler<'eval.begin'> {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: Transactions,
    private readonly rechecks: Rechecks,
    private readonly mandates: Mandates,
  ) {}

  async handle(
    { threadId }: CommandBody<'eval.begin'>,
    cause: Cause,
  ): Promise<CommandAnswer<'eval.begin'>> {
    const db = this.database.manager;
    const [settings, asked, waiting] = await Promise.all([
      readSettings(db),
      byId(db, TABLES.thread, threadId),
      triggersToTriage(db, threadId),
    ]);
    // The allowlists may have changed while a Trigger waited through a pause.
    const [withCurrentLists, ended] = await Promise.all([
      this.rechecks.lists(asked, waiting, settings),
      this.mandates.latestEndedOn(threadId, settings),
    ]);

    // This is read second, so that a Ticket which is resumed meanwhile is in one of the two.
    const followers = await followersOf(db, threadId, { fully: true });
    const ids = [
      ended?.ticketId ?? [],
      followers.flatMap(({ id, outcome }) => (outcome ? [] : id)),
    ].flat();

    return this.transactions.run(cause, async (tx) => {
      const thread = await tx.lockThread(threadId);
      const resuming = ended ? [ended.basis.request.sender] : [];
      await lockLoads(tx, resuming);
      const states = await tx.lockTickets(ids);
      const state = states.find(({ ticket }) => ticket.id === ended?.ticketId);
      const [triggers, [running = null], gateContext, newEvalId] = await Promise.all([
        triggersToTriage(tx.db, threadId),
        select(tx.db, TABLES.eval, 'WHERE thread_id = $1 AND ended_at IS NULL', [threadId]),
        gateContextOf(tx, thread),
        tx.nextId('eval_ids'),
      ]);
      const owned = triggers.filter(({ awaitsEval }) => !awaitsEval).map(({ id }) => id);

      const { evalId, changes } = triage(
        {
          threadId,
          running,
          triggers: triggers.map(withCurrentLists),
          ownerships:
            owned.length > 0 ? await tx.db.findBy(TABLES.ownership, { triggerId: In(owned) }) : [],
          gateContext,
          resumable: ended && state?.ticket.outcome ? { state, basis: ended.basis } : null,
          followers: states.filter(({ ticket }) => !ticket.outcome),
          requesters: await loadsOf(tx, [...resuming, ...triggers.map(({ sender }) => sender)]),
          newEvalId,
        },
        await tx.context(),
      );
      await tx.apply(changes);
      return evalId === null ? refuse('No Trigger is waiting.') : { ok: true, evalId };
    });
  }
}
