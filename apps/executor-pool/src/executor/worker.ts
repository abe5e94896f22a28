import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, type EarlyCall, type Model, type Tool } from '#agent';
import { Outage, type Settings } from '#contracts';
import { isStoreOutage } from '#store';
import type { Job, Jobs } from '#workspace';
import { hostNote } from '../session/fence.js';
import { noteAfter } from '../session/model-notes.js';
import type { Providers } from '../session/providers.js';
import { checkRepetition } from '../session/repetition.js';
import type { Session } from '../session/session.js';
import { Drain } from './drain.js';
import type { Inbox } from './inbox.js';
import type { Runtime } from './runtime.js';
import { showJob } from './show-job.js';

const OUTAGE_PAUSE_MS = 1000;

export interface WorkerParts {
  model: Model;
  instructions: string;
  tools: Tool[];
  settings: Settings['execution'];
  providers: Pick<Providers, 'isDown' | 'untilRecovered' | 'waitAsAsked'>;
  jobs: Jobs;
  /** For a subagent, this is the job that runs it. */
  self: Job | null;
  /** A subagent gets no Inputs. */
  inbox: Inbox | null;
  /** This is called again after any failure, so it does not matter where the last try stopped. */
  openSession: () => Promise<Session>;
  /** Says whether the turn should end now, without waiting for its jobs. */
  handsOver: () => Promise<boolean>;
  earlyCall?: EarlyCall | null;
}

/** The worker's jobs were still running when the limit on waiting for them was reached. */
export class WaitedTooLong extends Error {}

/**
 * Runs a model as an Executor or a subagent, turn after turn, until nothing is running or unread.
 */
export class Worker implements Runtime {
  readonly drain = new Drain();

  readonly notes: string[] = [];
  private session: Session | undefined;
  private failing = { atReply: -1, retries: 0 };

  constructor(private readonly parts: WorkerParts) {}

  /**
   * Returns the model's final text. It waits through outages, but throws `ModelError` if one
   * request keeps failing.
   */
  async work(cancelled: AbortSignal): Promise<string> {
    const signal = AbortSignal.any([cancelled, this.drain.signal]);
    let note: string | null = null;
    for (;;) {
      try {
        return await this.runTurns(note, signal);
      } catch (error) {
        this.drain.toolsFinished();
        signal.throwIfAborted();
        note = error instanceof ModelError ? noteAfter(error) : null;
        if (error instanceof ModelError) await this.awaitRetry(error, signal);
        else if (error instanceof Outage || isStoreOutage(error))
          await sleep(OUTAGE_PAUSE_MS, null, { signal });
        else throw error;
      }
    }
  }

  /** Returns when the call is worth making again, and throws the error if it is not. */
  private async awaitRetry(error: ModelError, signal: AbortSignal): Promise<void> {
    const { model, providers, settings } = this.parts;
    if (error.mayBeOutage) {
      await providers.waitAsAsked(model, error, settings.providerProbeSeconds, signal);
      if (await providers.isDown(model))
        return providers.untilRecovered(model, settings.providerProbeSeconds, signal);
    } else if (error.kind !== 'cut-off' && error.kind !== 'empty') {
      throw error;
    }
    // Retries are counted for each step, so a successful step resets them.
    const atReply = this.session?.replies ?? 0;
    const retries = atReply === this.failing.atReply ? this.failing.retries + 1 : 0;
    this.failing = { atReply, retries };
    const seconds = settings.modelRetrySeconds[retries];
    if (seconds === undefined) throw error;
    // There is no delay if the provider did answer.
    const ms = error.mayBeOutage ? seconds * 1000 - (error.details.retryAfterMs ?? 0) : 0;
    await sleep(Math.max(ms, 0), null, { signal });
  }

  async storeNotes(): Promise<void> {
    const { jobs, self, openSession } = this.parts;
    // Jobs are kept between turns, but a stopping replica loses them, so their results are stored
    // now.
    const forgotten = this.drain.signal.aborted ? jobs.unreported(self) : [];
    if (this.notes.length + forgotten.length > 0) await this.flushNotes(await openSession());
  }

  private async flushNotes(session: Session): Promise<void> {
    const { jobs, self } = this.parts;
    for (const job of jobs.unreported(self)) {
      await session.append({ role: 'input', weight: 'context', text: showJob(job), images: [] });
      job.reported = true;
    }
    for (const note of this.notes.splice(0)) await session.append(hostNote(note));
  }

  private async runTurns(note: string | null, signal: AbortSignal): Promise<string> {
    const { instructions, inbox, openSession, handsOver, settings, jobs, self } = this.parts;
    const tools = this.parts.tools.map((tool) => this.drain.watch(tool));
    const session = (this.session = await openSession());
    if (note) await session.append(hostNote(note));
    // Inputs that arrived during the launch had no Executor to be delivered to.
    await inbox?.collect();
    const beforeStep = async (): Promise<void> => {
      this.drain.toolsFinished();
      signal.throwIfAborted();
      await this.flushNotes(session);
      await inbox?.emptyInto(session);
      await checkRepetition(session, {
        most: settings.repeatedCalls,
        isWaiting: jobs.of(self).some(({ pending }) => pending),
      });
    };

    for (;;) {
      const { finalText: lastWords } = await session.turn({
        instructions,
        tools,
        beforeStep,
        earlyCall: this.parts.earlyCall,
        signal,
      });
      this.drain.toolsFinished();
      if ((await handsOver()) || !(await this.waitForInputOrJob(signal))) return lastWords;
    }
  }

  /**
   * Waits for a waking Input or a finished job. Returns false if there is neither, and no job is
   * pending.
   */
  private async waitForInputOrJob(signal: AbortSignal): Promise<boolean> {
    const { jobs, self, inbox, settings } = this.parts;
    const deadline = AbortSignal.timeout(Math.ceil(settings.backgroundSeconds * 1000));
    while (!inbox?.holdsWakingInput && jobs.unreported(self).length === 0) {
      signal.throwIfAborted();
      if (!jobs.of(self).some(({ pending }) => pending)) return false;
      if (deadline.aborted) throw new WaitedTooLong('Its background commands ran out of time.');

      const woken = new AbortController();
      const until = { signal: AbortSignal.any([signal, deadline, woken.signal]) };
      await Promise.any([
        once(jobs, 'ended', until),
        ...(inbox ? [once(inbox, 'collected', until)] : []),
      ]).catch(() => null);
      woken.abort();
    }
    return true;
  }
}
