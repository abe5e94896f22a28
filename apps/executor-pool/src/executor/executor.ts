import { once } from 'node:events';
import { ModelError } from '#agent';
import { abridge } from '#contracts';
import type { TurnEnd } from '#domain';
import { LARGEST_SNAPSHOT_MB, TooLarge, type Job, type Jobs } from '#workspace';
import { OverBudget } from '../session/budgets.js';
import { prompt } from '../session/prompts.js';
import type { Workspace } from '../workspaces/workspaces.js';
import type { Inbox } from './inbox.js';
import { AgentFailure, type Runtime } from './runtime.js';
import { WaitedTooLong } from './worker.js';

/** A Ticket's own worker. However its work ends, it leaves running only what may run without a slot. */
export class Executor {
  private warnedOfSize = false;
  constructor(
    private readonly worker: Runtime,
    private readonly jobs: Jobs,
    readonly inbox: Inbox,
    private readonly workspace: Workspace,
    readonly checkpointSeconds: number,
  ) {}

  async work(signal: AbortSignal): Promise<TurnEnd> {
    let subagentsLiveOn = false;
    try {
      return { how: 'finished', lastWords: abridge(await this.worker.work(signal), 2000) };
    } catch (error) {
      if (error instanceof OverBudget) return { how: 'over-budget', measure: error.measure };
      if (error instanceof ModelError)
        return { how: 'failed', failure: 'model', detail: abridge(error.message, 2000) };
      const drained = this.worker.drain.signal;
      if (drained.aborted) await this.awaitJobs(signal);
      // Whatever it was waiting in has an error of its own for being cut off.
      drained.throwIfAborted();
      if (error instanceof AgentFailure)
        return { how: 'failed', failure: 'internal', detail: abridge(error.message, 2000) };
      if (!(error instanceof WaitedTooLong)) throw error;
      subagentsLiveOn = true;
      return await this.killShells();
    } finally {
      await this.workspace.catchUp?.cancel();
      // Told, or the next turn would wait for results that are never to come.
      if (!subagentsLiveOn) await this.jobs.kill(({ pending }) => pending, { tell: true });
    }
  }

  /** Has `work` throw at the end of the step that it is in, once its jobs have ended too. */
  drain(): void {
    this.worker.drain.ask();
  }

  async checkpoint(patience: AbortSignal): Promise<void> {
    try {
      await this.workspace.checkpoints.take(patience);
    } catch (error) {
      if (error instanceof TooLarge && !this.warnedOfSize) {
        this.warnedOfSize = true;
        this.worker.notes.push(
          prompt('notes/no-checkpoint', { limit: `${LARGEST_SNAPSHOT_MB} MB` }),
        );
      }
      throw error;
    }
  }

  leaveWord(): Promise<void> {
    return this.worker.leaveWord();
  }

  private async awaitJobs(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.jobs.running().some(({ pending }) => pending))
      await once(this.jobs, 'ended', { signal }).catch(() => null);
  }

  private async killShells(): Promise<TurnEnd> {
    // Named first: a subagent whose command is killed may be done a moment later.
    const subagents = this.jobs.running().filter(({ about }) => about.kind === 'subagent');
    const shells = await this.jobs.kill(
      ({ pending, about }) => pending && about.kind === 'command',
      { tell: true },
    );
    const titles = (jobs: Job[]): string[] =>
      jobs.map(({ id, about }) => `job ${id} (${abridge(about.title, 200)})`);
    return {
      how: 'timed-out',
      killed: titles(shells),
      living: titles(subagents),
    };
  }
}
