import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ModelError, ModelSetupError, type Model, type Tool } from '#agent';
import { Outage } from '#contracts';
import type { Thread } from '#domain';
import { Later, type Done, type EffectRun } from '#effects';
import {
  byId,
  readSettings,
  readTeamPrompts,
  routerSessionId,
  TABLES,
  takeSession,
  type CurrentSettings,
} from '#store';
import { Budgets } from '../session/budgets.js';
import { Providers } from '../session/providers.js';
import type { Meter, Session } from '../session/session.js';
import { Sessions } from '../session/sessions.js';
import { routerInstructions } from './instructions.js';
import { ToolOutages } from './outages.js';
import { TimeLimit } from './time-limit.js';

const MAX_STEPS = 12;
const SESSION_BUSY = new Later(50);

export class TimedOut extends Error {}

export interface RouterRun {
  session: Session;
  thread: Thread;
  settings: CurrentSettings;
  model: Model;
  /**
   * Runs a turn, and says whether a tool concluded it. Throws `TimedOut` once the run's time is up.
   */
  runTurn: (tools: Tool[]) => Promise<boolean>;
}

/**
 * Each Thread has one Router Session. Its Evals, relays and notices use it one at a time, on any
 * replica.
 */
@Injectable()
export class RouterRuns {
  constructor(
    private readonly database: DataSource,
    private readonly sessions: Sessions,
    private readonly budgets: Budgets,
    private readonly providers: Providers,
  ) {}

  async withSession(
    run: EffectRun<'assessment' | 'relay' | 'notice'>,
    work: (routerRun: RouterRun) => Promise<void>,
  ): Promise<Done | Later> {
    const db = this.database.manager;
    const [{ id, meter, ...setting }, team] = await Promise.all([
      this.prepare(run.effect.payload.threadId),
      readTeamPrompts(db),
    ]);
    const named = { ...setting.settings.evaluation.model, name: setting.model.name };
    if (!(await takeSession(db, id, run.claim, named))) return SESSION_BUSY;
    const session = await this.sessions.load(id, setting.model, { claim: run.claim }, meter);
    const instructions = routerInstructions(team);
    await this.run({ ...setting, session }, { instructions, signal: run.signal }, work);
    return {};
  }

  /** Gives the Router's model another task, in a Session that starts empty and is not stored. */
  async alone(
    { effect, signal }: EffectRun<'learn'>,
    instructions: string,
    work: (routerRun: RouterRun) => Promise<void>,
  ): Promise<void> {
    const { id, meter, ...setting } = await this.prepare(effect.payload.threadId);
    const session = this.sessions.inMemory(id, setting.model, meter);
    await this.run({ ...setting, session }, { instructions, signal }, work);
  }

  private async prepare(
    threadId: string,
  ): Promise<Pick<RouterRun, 'thread' | 'settings' | 'model'> & { id: string; meter: Meter }> {
    const db = this.database.manager;
    const id = routerSessionId(threadId);
    const [settings, thread] = await Promise.all([
      readSettings(db),
      byId(db, TABLES.thread, threadId),
    ]);
    // A wrong setting is not the request's fault, so the request waits until the setting is
    // corrected.
    const model = await this.sessions.connect(settings.evaluation.model).catch((error: unknown) => {
      throw error instanceof ModelSetupError ? new Outage(error.message) : error;
    });
    return {
      id,
      settings,
      thread,
      model,
      meter: this.budgets.forRouter(thread.repository, settings),
    };
  }

  private async run(
    { session, thread, settings, model }: Omit<RouterRun, 'runTurn'>,
    task: { instructions: string; signal: AbortSignal },
    work: (routerRun: RouterRun) => Promise<void>,
  ): Promise<void> {
    using limit = new TimeLimit(this.database.manager, settings.evaluation.timeoutSeconds);
    const signal = AbortSignal.any([task.signal, limit.signal]);
    let steps = 0;
    const outages = new ToolOutages();
    const beforeStep = (): Promise<void> => {
      outages.throwIfAny();
      if (++steps > MAX_STEPS)
        throw new Error(`The Router made no decision in ${MAX_STEPS} steps.`);
      return Promise.resolve();
    };
    const runTurn = async (given: Tool[]): Promise<boolean> => {
      const tools = given.map((one) => outages.watch(one));
      try {
        const { instructions } = task;
        return (await session.turn({ instructions, tools, beforeStep, signal })).concluded;
      } catch (error) {
        if (error instanceof ModelError && (error.kind === 'missing' || error.details.retryAfterMs))
          throw new Outage(
            `${model.name} is unavailable: ${error.message}`,
            error.details.retryAfterMs,
          );
        const suspect = limit.signal.aborted || (error instanceof ModelError && error.mayBeOutage);
        if (suspect && (await this.providers.isDown(model)))
          throw new Outage(`The model is unavailable: ${(error as Error).message}`);
        throw limit.signal.aborted ? new TimedOut((limit.signal.reason as Error).message) : error;
      }
    };
    await work({ session, thread, settings, model, runTurn });
  }
}
