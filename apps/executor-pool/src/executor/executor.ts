import { once } from 'node:events';
import { ModelError, ModelSetupError } from '#agent';
import { abridge } from '#contracts';
import type { TurnEnd } from '#domain';
import type { Job, Jobs } from '#workspace';
import { OverBudget } from '../session/budgets.js';
import { prompt } from '../session/prompts.js';
import { Repeating } from '../session/repetition.js';
import { checkEnding } from './endings.js';
import type { Inbox } from './inbox.js';
import { publicCause } from './public-text.js';
import { AgentFailure, type Runtime } from './runtime.js';
import type { ToolContext } from './tools/tool-context.js';
import { WaitedTooLong } from './worker.js';

/**
 * Does one Ticket's work. However that ends, the only jobs left running are those that need no
 * slot.
 */
export class Executor {
  readonly inbox: Inbox;
  readonly checkpointSeconds: number;
  private readonly jobs: Jobs;

  constructor(
    private readonly worker: Runtime,
    private readonly context: ToolContext,
    /** The team's MCP servers are stopped when the work ends. */
    private readonly servers: AsyncDisposable,
  ) {
    this.inbox = context.inbox;
    this.checkpointSeconds = context.settings.checkpointSeconds;
    this.jobs = context.jobs;
  }

  async work(signal: AbortSignal): Promise<TurnEnd> {
    let keepSubagents = false;
    try {
      return await this.workUntilDone(signal);
    } catch (error) {
      if (error instanceof OverBudget) return { how: 'over-budget', measure: error.measure };
      if (error instanceof Repeating)
        return { how: 'failed', failure: 'repeating', detail: error.message, shown: error.message };
      if (error instanceof ModelError || error instanceof ModelSetupError)
        return {
          how: 'failed',
          failure: 'model',
          detail: abridge(error.message, 2000),
          shown: publicCause(error),
        };
      const drained = this.worker.drain.signal;
      if (drained.aborted) await this.awaitJobs(signal);
      // After a drain, the error is only a side effect of being interrupted, so the drain is thrown
      // instead.
      drained.throwIfAborted();
      if (error instanceof AgentFailure)
        return { how: 'failed', failure: 'internal', detail: abridge(error.message, 2000) };
      if (!(error instanceof WaitedTooLong)) throw error;
      keepSubagents = true;
      return await this.killShells();
    } finally {
      await this.servers[Symbol.asyncDispose]();
      // The Executor is told of the kills, or its next turn would wait for results that never come.
      if (!keepSubagents) await this.jobs.kill(({ pending }) => pending, { tell: true });
    }
  }

  /** Makes `work` throw once its current step and its jobs have ended. */
  drain(): void {
    this.worker.drain.request();
  }

  async checkpoint(signal: AbortSignal): Promise<void> {
    const problem = await this.context.workspace.checkpoints.take(signal);
    if (problem) this.worker.notes.push(prompt('notes/no-checkpoint', { problem }));
  }

  storeNotes(): Promise<void> {
    return this.worker.storeNotes();
  }

  /**
   * If a turn would leave somebody unanswered, or make a false claim, the model is reminded. After
   * too many reminders the turn fails.
   */
  private async workUntilDone(signal: AbortSignal): Promise<TurnEnd> {
    const reminders: string[] = [];
    for (;;) {
      const lastWords = abridge(await this.worker.work(signal), 2000);
      const unfinished = await checkEnding(
        this.context,
        AbortSignal.any([signal, this.worker.drain.signal]),
      );
      if (!unfinished) return { how: 'finished', lastWords };
      const { subject, note, failure, detail = lastWords } = unfinished;
      if (
        reminders.filter((one) => one === subject).length >= this.context.settings.reportReminders
      )
        return { how: 'failed', failure, detail, shown: detail };
      reminders.push(subject);
      this.worker.notes.push(note);
    }
  }

  private async awaitJobs(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.jobs.running().some(({ pending }) => pending))
      await once(this.jobs, 'ended', { signal }).catch(() => null);
  }

  private async killShells(): Promise<TurnEnd> {
    // The subagents are listed first, because one whose command is killed may finish a moment
    // later.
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
