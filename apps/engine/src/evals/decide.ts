import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { CommandAnswer, CommandBody } from '#contracts';
import { decide, partsOf, repositoryNamed, requestEval } from '#domain';
import { Platforms, repositoriesFor } from '#platforms';
import {
  byId,
  followersOf,
  readSettings,
  select,
  TABLES,
  triggersById,
  triggersToTriage,
} from '#store';
import type { Handler } from '../transactions/handler.js';
import { lockNotebook } from '../lessons/notebook.js';
import { lockPullRequest, readPullRequestMeant } from '../reviews/pull-request-facts.js';
import { lockNamed } from '../tickets/linked.js';
import { Mandates } from '../tickets/mandates.js';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { loadsOf, lockLoads } from './requesters.js';
import { readPermits } from './spanning.js';
import { supersedeObservedIn } from './supersede.js';

@Injectable()
export class Decide implements Handler<'eval.decide'> {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: Transactions,
    private readonly mandates: Mandates,
    private readonly platforms: Platforms,
  ) {}

  async handle(
    { evalId, proposal }: CommandBody<'eval.decide'>,
    cause: Cause,
  ): Promise<CommandAnswer<'eval.decide'>> {
    const db = this.database.manager;
    const [[asked], settings] = await Promise.all([
      select(db, TABLES.thread, 'WHERE id = (SELECT thread_id FROM evals WHERE id = $1)', [evalId]),
      readSettings(db),
    ]);
    if (!asked) throw new Error(`There is no Eval ${evalId}.`);
    const threadId = asked.id;
    const ended =
      proposal.action === 'attach' ? await this.mandates.latestEndedOn(threadId, settings) : null;
    const meant = await readPullRequestMeant(this.platforms, { thread: asked, proposal, settings });
    const permits = await readPermits(db, this.platforms, { thread: asked, proposal, settings });

    return this.transactions.run(cause, async (tx) => {
      const pullRequest = await lockPullRequest(tx, asked, meant);
      const thread = await tx.lockThread(threadId);
      const [evaluation, current] = await Promise.all([
        byId(tx.db, TABLES.eval, evalId),
        tx.settings(),
      ]);
      const batch = await triggersById(tx.db, evaluation.triggerIds);
      const requests = proposal.action === 'accept' ? batch : ended ? [ended.basis.request] : [];
      const gaining = requests.map(({ sender }) => sender);
      await lockLoads(tx, gaining);
      const withLinked = proposal.action === 'stop' && proposal.withLinked;
      const { named, linked } =
        'ticketId' in proposal
          ? await lockNamed(tx, proposal.ticketId, { withLinked })
          : { named: null, linked: [] };
      const parts = proposal.action === 'accept' ? partsOf(proposal, thread) : [];
      const [ticketIds, requesters] = await Promise.all([
        tx.nextIds('ticket_ids', parts.length),
        loadsOf(tx, gaining),
      ]);
      const notebook =
        proposal.action === 'remember'
          ? await lockNotebook(tx, repositoryNamed(thread, proposal), proposal.lessons)
          : undefined;
      const evalContext = {
        evaluation,
        thread,
        batch,
        named,
        resumable:
          named && named.ticket.id === ended?.ticketId
            ? { state: named, basis: ended.basis }
            : null,
        threadHasTicket:
          evaluation.strength === 'inferred' && (await followersOf(tx.db, threadId)).length > 0,
        repositories: repositoriesFor(current, thread),
        requesters,
        pullRequest,
        newTicketId: ticketIds[0] ?? null,
        spanning: { permits, ticketIds },
        linked,
        notebook,
      };
      const decided = decide(evalContext, proposal, await tx.context());
      if (!decided.ok) return decided;

      const { changes, ...answer } = decided;
      await tx.apply(changes);
      const [arrived] = await Promise.all([
        triggersToTriage(tx.db, threadId),
        answer.ticketId !== null && supersedeObservedIn(tx, threadId),
      ]);
      // A retried Eval keeps its old batch, so Triggers that arrived meanwhile may need a new Eval.
      if (answer.undecided.length === 0 && arrived.length > 0)
        await tx.apply([requestEval(threadId)]);
      return answer;
    });
  }
}
