import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { EntryOf } from '#contracts';
import {
  isBarred,
  needsNoRouter,
  proposeReview,
  undecided,
  type Eval,
  type Trigger,
} from '#domain';
import type { Done, EffectRun, Later } from '#effects';
import { CommandClient } from '#queues';
import { Logger } from '#service';
import { Platforms, repositoriesFor } from '#platforms';
import { byId, followersOf, openTicketsIn, TABLES, triggersById } from '#store';
import { accepted } from '../session/accepted.js';
import { background } from '../session/discussion.js';
import { hostNote } from '../session/fence.js';
import { pageBytes } from '../session/fitting.js';
import { Origins } from '../workspaces/origins.js';
import { evalBrief, relayBrief } from './briefs.js';
import { readTool, type Reader } from './read-tool.js';
import { decisionTools } from './route-tool.js';
import { RouterRuns, TimedOut, type RouterRun } from './router-runs.js';

const MAX_OTHER_TICKETS = 20;
const JUST_NOW_MS = 10_000;

/** Decides what becomes of a Thread's messages. It proposes, and the engine checks and stores. */
@Injectable()
export class Router {
  constructor(
    private readonly database: DataSource,
    private readonly routerRuns: RouterRuns,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly origins: Origins,
    private readonly log: Logger,
  ) {}

  evaluate(run: EffectRun<'assessment'>): Promise<Done | Later> {
    const once = { key: run.claim, signal: run.signal };
    return this.routerRuns.withSession(run, async (routerRun) => {
      const begun = await this.commands.send('eval.begin', { threadId: routerRun.thread.id }, once);
      if (!begun.ok) return;
      try {
        const evaluation = await byId(this.database.manager, TABLES.eval, begun.evalId);
        const waiting = await triggersById(this.database.manager, undecided(evaluation));
        const worded = waiting.filter((trigger) => !needsNoRouter(trigger));
        if (worded.length > 0) await this.runEval(evaluation, worded, routerRun);
        // This comes second, so that asking for a review in words too starts only one.
        const triggerIds = waiting.filter(needsNoRouter).map(({ id }) => id);
        if (triggerIds.length === 0) return;
        const proposal = proposeReview(routerRun.thread, triggerIds);
        accepted(
          await this.commands.send('eval.decide', { evalId: evaluation.id, proposal }, once),
        );
      } catch (error) {
        if (!(error instanceof TimedOut)) throw error;
        await this.commands.send('eval.timed-out', { evalId: begun.evalId }, once);
      }
    });
  }

  relay(run: EffectRun<'relay'>): Promise<Done | Later> {
    return this.routerRuns.withSession(run, async (routerRun) => {
      const { session, thread, runTurn } = routerRun;
      const db = this.database.manager;
      const { triggerId } = run.effect.payload;
      const trigger = await byId(db, TABLES.trigger, triggerId);
      // This includes Tickets that have handed the message back, which can happen before or after
      // the relay.
      const owners = (await followersOf(db, thread.id, { fully: true })).filter(
        ({ id, outcome }) => !outcome && trigger.ticketIds.includes(id),
      );
      if (owners.length === 0 || trigger.ownerIds.length === 0) return;

      if (session.hasRead(`relay ${triggerId}`))
        await session.append(hostNote(`Call route now, for ${triggerId}.`));
      else await session.addInput(`relay ${triggerId}`, relayBrief(thread, trigger, owners));

      const tools = decisionTools(
        () => [triggerId],
        async (proposal, call) => {
          if (proposal.action === 'stop')
            accepted(
              await this.commands.send(
                'ticket.stop',
                { ticketId: proposal.ticketId, triggerId, withLinked: proposal.withLinked },
                call,
              ),
            );
          else if (proposal.action !== 'ignore')
            throw new Error('A Ticket owns this message. You may only stop or ignore.');
          return { text: 'Recorded.', endsTurn: true };
        },
      );
      await runTurn([...tools, readTool(await this.reader(routerRun, [trigger], false))]);
    });
  }

  notice(run: EffectRun<'notice'>): Promise<Done | Later> {
    return this.routerRuns.withSession(run, ({ session }) =>
      session.addInput(`notice ${run.effect.key}`, hostNote(run.effect.payload.text)),
    );
  }

  private async runEval(evaluation: Eval, batch: Trigger[], routerRun: RouterRun): Promise<void> {
    const { id: evalId, threadId, triggerIds } = evaluation;
    this.log.info({ evalId, threadId, triggerIds }, 'The Router is evaluating');
    const { session, runTurn } = routerRun;
    const assessing = evaluation.strength === 'inferred';
    let open = batch.map(({ id }) => id);
    const reader = await this.reader(routerRun, batch, assessing);

    const tools = [
      ...decisionTools(
        () => open,
        async (proposal, call) => {
          const answer = accepted(
            await this.commands.send('eval.decide', { evalId, proposal }, call),
          );
          open = open.filter((id) => answer.undecided.includes(id));
          const left = open.length > 0 ? ` These still need a decision: ${open.join(', ')}` : '';
          const outcome = answer.refused
            ? `The host refused it, and does the explaining. ${answer.refused}`
            : `Recorded${answer.ticketId === null ? '' : ` for Ticket ${answer.ticketId}`}.`;
          return {
            text: outcome + left,
            endsTurn: open.length === 0,
          };
        },
      ),
      readTool(reader),
    ];
    const remind = (): Promise<string> =>
      session.append(
        hostNote(
          `Call ${assessing ? 'assess' : 'route'} now. These still need a decision: ${open.join(', ')}`,
        ),
      );

    if (session.hasRead(`eval ${evalId}`)) await remind();
    else await session.addInput(`eval ${evalId}`, await this.brief(evaluation, reader));
    if (await runTurn(tools)) return;
    await remind();
    if (!(await runTurn(tools))) throw new Error('The Router ended its turn without a decision.');
  }

  private async reader(
    { thread, settings, model }: RouterRun,
    batch: Trigger[],
    assessing: boolean,
  ): Promise<Reader> {
    const db = this.database.manager;
    const ticketsHere = await followersOf(db, thread.id, { fully: true });
    return {
      db,
      platforms: this.platforms,
      origins: this.origins,
      settings,
      thread,
      batch,
      ticketsHere,
      readable: repositoriesFor(settings, thread).filter(
        (name) => !batch.some((trigger) => isBarred(trigger, name)),
      ),
      assessing,
      pager: 'read',
      pageBytes: pageBytes(model),
      requests: batch,
      requesters: [
        ...batch.map(({ sender }) => sender),
        ...ticketsHere.map(({ mandate }) => mandate.requester),
      ],
    };
  }

  private async brief(evaluation: Eval, reader: Reader): Promise<EntryOf<'input'>> {
    const { db, thread, settings, batch, ticketsHere } = reader;
    // For an issue that has just been opened, the Trigger already holds the whole discussion.
    const isAllThereIs =
      thread.kind === 'issue' &&
      batch.every(
        ({ kind, occurredAt }) =>
          kind === 'opened' && Date.now() - occurredAt.getTime() < JUST_NOW_MS,
      );
    const [around, open] = await Promise.all([
      isAllThereIs ? '' : background(reader, thread, 12_000),
      openTicketsIn(db, reader.readable, MAX_OTHER_TICKETS),
    ]);
    const ticketsElsewhere = open.filter(
      ({ id }) => !ticketsHere.some((ticket) => ticket.id === id),
    );
    return evalBrief({
      thread,
      strength: evaluation.strength,
      batch,
      background: around,
      ticketsHere,
      ticketsElsewhere,
      rules: settings.policy.rules,
      // The Router cannot reveal a repository that it is not told of.
      repositories: repositoriesFor(settings, thread).filter((name) =>
        batch.some((trigger) => !isBarred(trigger, name)),
      ),
    });
  }
}
