import { ModelError } from '#agent';
import { abridge } from '#contracts';
import type { TurnEnd } from '#domain';
import type { Job, Jobs } from '#workspace';
import { OverBudget } from '../session/budgets.js';
import type { Workspace } from '../workspaces/workspaces.js';
import type { Inbox } from './inbox.js';
import { WaitedTooLong, type Worker } from './worker.js';

/** A Ticket's own worker. However its work ends, it leaves running only what may run without a slot. */
export class Executor {
  constructor(
    private readonly worker: Worker,
    private readonly jobs: Jobs,
    readonly inbox: Inbox,
    readonly workspace: Workspace,
  ) {}

  async work(signal: AbortSignal): Promise<TurnEnd> {
    let subagentsLiveOn = false;
    try {
      return { how: 'finished', lastWords: abridge(await this.worker.work(signal), 2000) };
    } catch (error) {
      if (error instanceof OverBudget) return { how: 'over-budget', measure: error.measure };
      if (error instanceof ModelError)
        return { how: 'failed', failure: 'model', detail: abridge(error.message, 2000) };
      if (!(error instanceof WaitedTooLong)) throw error;
      subagentsLiveOn = true;
      return await this.killShells();
    } finally {
      // Told, or the next turn would wait for results that are never to come.
      if (!subagentsLiveOn) await this.jobs.kill(({ pending }) => pending, { tell: true });
    }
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
