import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ModelError, type Tool } from '#agent';
import { Outage } from '#contracts';
import { undecided, type Thread } from '#domain';
import { Later, type Done, type EffectRun } from '#effects';
import { CommandClient } from '#queues';
import { Platforms } from '#sources';
import {
  readSettings,
  readTeamPrompts,
  routerSessionId,
  TABLES,
  takeSession,
  triggersById,
} from '#store';
import { Budgets } from '../session/budgets.js';
import { hostNote } from '../session/fence.js';
import { prompt } from '../session/prompts.js';
import { Providers } from '../session/providers.js';
import type { Session } from '../session/session.js';
import { Sessions } from '../session/sessions.js';
import { evalBrief, relayBrief } from './briefs.js';
import { readTool } from './read-tool.js';
import { routeTool, type Routing } from './route-tool.js';

const MOST_STEPS = 12;
const SESSION_BUSY = new Later(50);

interface Sitting {
  session: Session;
  thread: Thread;
  /** Runs a turn, and says whether `route` concluded it. */
  judge: (routing: Routing) => Promise<boolean>;
}

/** One Session for each Thread. Its Evals, relays and notices take turns at it, on any replica. */
@Injectable()
export class Router {
  constructor(
    private readonly database: DataSource,
    private readonly sessions: Sessions,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly budgets: Budgets,
    private readonly providers: Providers,
  ) {}

  evaluate(run: EffectRun<'assessment'>): Promise<Done | Later> {
    return this.sit(run, async ({ session, thread, judge }) => {
      const db = this.database.manager;
      const begun = await this.commands.send(
        'eval.begin',
        { threadId: thread.id },
        { key: run.claim, signal: run.signal },
      );
      if (!begun.ok) return;

      const { evalId } = begun;
      const evaluation = await db.findOneByOrFail(TABLES.eval, { id: evalId });
      const routing: Routing = { evalId, undecided: undecided(evaluation) };
      const remind = (): Promise<string> =>
        session.append(
          hostNote(`Call route now. These still need a decision: ${routing.undecided.join(', ')}`),
        );
      if (session.hasRead(`eval ${evalId}`)) await remind();
      else
        await session.addInput(
          `eval ${evalId}`,
          await evalBrief(db, this.platforms, thread, await triggersById(db, routing.undecided)),
        );

      if (await judge(routing)) return;
      await remind();
      if (!(await judge(routing))) throw new Error('The Router ended its turn without a decision.');
    });
  }

  relay(run: EffectRun<'relay'>): Promise<Done | Later> {
    return this.sit(run, async ({ session, thread, judge }) => {
      const db = this.database.manager;
      const { triggerId } = run.effect.payload;
      const brief = await relayBrief(
        db,
        thread,
        await db.findOneByOrFail(TABLES.trigger, { id: triggerId }),
      );
      if (!brief) return;
      if (session.hasRead(`relay ${triggerId}`))
        await session.append(hostNote(`Call route now, for ${triggerId}.`));
      else await session.addInput(`relay ${triggerId}`, brief);
      await judge({ evalId: null, undecided: [triggerId] });
    });
  }

  notice(run: EffectRun<'notice'>): Promise<Done | Later> {
    return this.sit(run, ({ session }) =>
      session.addInput(`notice ${run.effect.key}`, hostNote(run.effect.payload.text)),
    );
  }

  private async sit(
    { effect, claim, signal: claimed }: EffectRun<'assessment' | 'relay' | 'notice'>,
    work: (sitting: Sitting) => Promise<void>,
  ): Promise<Done | Later> {
    const db = this.database.manager;
    const id = routerSessionId(effect.payload.threadId);
    const { model: choice, timeoutSeconds } = (await readSettings(db)).evaluation;
    const model = await this.sessions.modelOf(id, choice);
    if (!(await takeSession(db, id, claim))) return SESSION_BUSY;

    const thread = await db.findOneByOrFail(TABLES.thread, { id: effect.payload.threadId });
    const session = await this.sessions.load(
      id,
      model,
      { claim },
      this.budgets.forRouter(thread.repository),
    );
    const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    const signal = AbortSignal.any([claimed, timeout]);
    let steps = 0;
    const beforeStep = (): Promise<void> =>
      ++steps > MOST_STEPS
        ? Promise.reject(new Error(`The Router made no decision in ${MOST_STEPS} steps.`))
        : Promise.resolve();
    const judge = async (routing: Routing): Promise<boolean> => {
      const tools: Tool[] = [
        routeTool(this.commands, routing),
        readTool(db, this.platforms, thread),
      ];
      const { communication, scope } = await readTeamPrompts(db);
      const instructions = prompt('router', {
        communication: communication.text,
        scope: scope.text,
      });
      return (await session.turn({ instructions, tools, beforeStep, signal })).concluded;
    };

    try {
      await work({ session, thread, judge });
      return {};
    } catch (error) {
      if (timeout.aborted)
        throw new Error(`The Router took longer than ${timeoutSeconds} s.`, { cause: error });
      const isOutage =
        error instanceof ModelError && error.mayBeOutage && (await this.providers.isDown(model));
      throw isOutage ? new Outage(`The model is unavailable: ${error.message}`) : error;
    }
  }
}
