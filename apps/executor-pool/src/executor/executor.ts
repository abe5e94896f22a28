import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, type Tool } from '#agent';
import { abridge, Outage, type Settings } from '#contracts';
import type { TurnEnd } from '#domain';
import { isStoreOutage } from '#store';
import type { Session } from '../session/session.js';
import type { Inbox } from './inbox.js';
import type { Workspace } from './workspaces.js';

const OUTAGE_PAUSE_MS = 1000;

interface Parts {
  inbox: Inbox;
  workspace: Workspace;
  settings: Settings['execution'];
  instructions: string;
  tools: Tool[];
  loadSession: () => Promise<Session>;
}

class OutOfSteps extends Error {}

/** Does a Ticket's work for as long as there is something to do without waiting for anyone. */
export class Executor {
  readonly inbox: Inbox;
  readonly workspace: Workspace;
  private steps = 0;

  constructor(private readonly parts: Parts) {
    this.inbox = parts.inbox;
    this.workspace = parts.workspace;
  }

  async work(signal: AbortSignal): Promise<TurnEnd> {
    const { modelRetrySeconds } = this.parts.settings;
    let retries = 0;
    for (;;) {
      const stepsBefore = this.steps;
      try {
        return { failure: null, lastWords: abridge(await this.converse(signal), 2000) };
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof OutOfSteps) return { failure: 'steps', detail: '' };
        if (error instanceof ModelError) {
          // The retries are for one step: getting past it earns them back.
          if (this.steps > stepsBefore + 1) retries = 0;
          const seconds = error.kind === 'transient' ? modelRetrySeconds[retries++] : undefined;
          if (seconds === undefined)
            return { failure: 'model', detail: abridge(error.message, 2000) };
          await sleep(seconds * 1000, null, { signal });
        } else if (error instanceof Outage || isStoreOutage(error)) {
          await sleep(OUTAGE_PAUSE_MS, null, { signal });
        } else {
          throw error;
        }
      }
    }
  }

  /** Starts from the stored history each time, so it does not matter where the last try broke off. */
  private async converse(signal: AbortSignal): Promise<string> {
    const { instructions, tools, settings, loadSession } = this.parts;
    const session = await loadSession();
    // What arrived during the launch had no Executor to be delivered to.
    await this.inbox.collect();
    const beforeStep = async (): Promise<void> => {
      if (this.steps++ >= settings.maxStepsPerTurn) throw new OutOfSteps();
      await this.inbox.emptyInto(session);
    };
    for (;;) {
      const { concluded, lastWords } = await session.turn({
        instructions,
        tools,
        beforeStep,
        signal,
      });
      if (concluded || !this.inbox.holdsWakingInput) return lastWords;
    }
  }
}
