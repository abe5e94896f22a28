import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ModelSetupError } from '#agent';
import { abridge, messageOf, Outage } from '#contracts';
import { holdsEpoch, type Ticket, type TurnEnd } from '#domain';
import { Later, type Done, type EffectRun } from '#effects';
import { statusOf } from '#platforms';
import { CommandClient } from '#queues';
import { Logger } from '#service';
import { byId, currentPause, epochsOf, isStoreOutage, readSettings, TABLES } from '#store';
import { GitError, isDiskFull } from '#workspace';
import { Lease } from '../replica/lease.js';
import { Revoked } from '../session/session.js';
import { SandboxViews, type HostPaths } from '../workspaces/sandbox-views.js';
import { BackgroundJobs } from './background-jobs.js';
import { Drained } from './drain.js';
import type { Executor } from './executor.js';
import { Launcher } from './launcher.js';
import { publicCause, publicOutput } from './public-text.js';

const LAUNCH_RETRIES = 3;
const SAME_NAME_RETRY_MS = 250;
const STORE_PAUSE_MS = 1000;
const TAKEN = new Revoked('The Ticket was taken from this Executor.');

type Failed = Extract<TurnEnd, { how: 'failed' }>;

/** Tracks one grant of a slot, from its launch until nothing of it is left running. */
interface Run {
  ticket: Ticket;
  revoked: AbortController;
  signal: AbortSignal;
  /** A hard pause cancels the turn, but keeps the epoch so that a checkpoint can be taken. */
  paused: AbortController;
  paths?: HostPaths;
  executor?: Executor;
  ended: PromiseWithResolvers<undefined>;
}

/** Manages the Executors on this replica. There is at most one for each Ticket. */
@Injectable()
export class Executors {
  private readonly runs = new Map<number, Run>();

  constructor(
    private readonly database: DataSource,
    private readonly lease: Lease,
    private readonly launcher: Launcher,
    private readonly backgroundJobs: BackgroundJobs,
    private readonly sandboxViews: SandboxViews,
    private readonly commands: CommandClient,
    private readonly log: Logger,
  ) {}

  async launch({ effect, signal: claimed }: EffectRun<'launch'>): Promise<Done | Later> {
    const run = await this.admit(effect.payload);
    if (run === 'outdated') return {};
    if (run === 'not ours') return new Later(SAME_NAME_RETRY_MS);
    this.log.info(
      { ...effect.payload, triggerId: run.ticket.triggerId },
      'An Executor is starting',
    );

    let work: Promise<TurnEnd>;
    try {
      const working = AbortSignal.any([run.signal, run.paused.signal]);
      const [settings] = await Promise.all([
        readSettings(this.database.manager),
        this.abortIfHardPaused(run),
      ]);
      if ((await this.lease.checkDisks(settings)).isShort)
        return { holdUntil: this.supervise(run, Promise.resolve({ how: 'no-space' })) };
      run.paths = this.sandboxViews.pathsOf(run.ticket.shortName, settings);
      run.executor = await this.launcher.start(run.ticket, settings, {
        launching: AbortSignal.any([working, claimed]),
        working,
        ended: run.ended.promise,
      });
      work = run.executor.work(working);
    } catch (error) {
      const waitMs = claimed.aborted ? 0 : waitAskedBy(error);
      if (waitMs !== undefined || (isTransient(error) && effect.failures < LAUNCH_RETRIES)) {
        this.release(run);
        if (waitMs !== undefined) return new Later(waitMs);
        throw new Outage(messageOf(error));
      }
      work = this.unlessDiskIsFull(run, error, {
        how: 'failed',
        failure: error instanceof ModelSetupError ? 'model' : 'prepare',
        detail: abridge(messageOf(error), 10_000),
        shown: publicCause(error),
      });
    }
    return { holdUntil: this.supervise(run, work) };
  }

  async deliver({ effect: { payload } }: EffectRun<'delivery'>): Promise<Done> {
    const run = this.runs.get(payload.ticketId);
    // An Executor that has not started yet will collect its Inputs when it does.
    if (run?.ticket.epoch !== payload.epoch) return {};
    const ticket = await byId(this.database.manager, TABLES.ticket, payload.ticketId);
    if (!holdsEpoch(ticket, payload.epoch)) run.revoked.abort(TAKEN);
    else if (payload.interrupts) await this.abortIfHardPaused(run);
    else await run.executor?.inbox.collect();
    return {};
  }

  /**
   * Runs at each heartbeat. It stops the runs whose epochs are gone, and hands back the epochs that
   * have no run.
   */
  async reconcile(lease: string): Promise<void> {
    // A run that is admitted during the query is in neither list.
    const running = [...this.runs.values()];
    const held = await epochsOf(this.database.manager, lease);
    for (const { ticket, revoked } of running) {
      if (!held.some(({ ticketId, epoch }) => ticketId === ticket.id && epoch === ticket.epoch))
        revoked.abort(TAKEN);
    }
    for (const { ticketId, epoch, launched } of held) {
      if (launched && this.runs.get(ticketId)?.ticket.epoch !== epoch)
        this.commands.tell('ticket.lost', { ticketId, epoch, planned: this.lease.isLeaving });
    }
  }

  /** Gives the commands in each directory `graceMs` to finish, and waits for the checkpoints. */
  async drain(graceMs: number): Promise<void> {
    const runs = [...this.runs.values()];
    const cutOff = ({ revoked }: Run): void =>
      revoked.abort(new Drained('The replica is stopping.'));
    for (const run of runs) {
      if (run.executor) run.executor.drain();
      else cutOff(run);
    }
    const graceTimer = setTimeout(() => runs.forEach(cutOff), graceMs);
    await Promise.all(runs.map(({ ended }) => ended.promise));
    clearTimeout(graceTimer);
  }

  /**
   * Programs report a full disk in many ways, so any failure on one is put down to it, and the
   * Ticket waits. If the work filled a disk that has room without it, waiting would not help.
   */
  private async unlessDiskIsFull(run: Run, error: unknown, failed: Failed): Promise<TurnEnd> {
    if (run.signal.aborted || run.paused.signal.aborted) return failed;
    const { isShort } = await readSettings(this.database.manager)
      .then((settings) => this.lease.checkDisks(settings))
      .catch(() => ({ isShort: false }));
    if (isShort) return { how: 'no-space' };
    return isDiskFull(error) ? { how: 'failed', failure: 'disk', detail: failed.detail } : failed;
  }

  private withPublicDetail(end: TurnEnd, { paths }: Run): TurnEnd {
    if (end.how !== 'failed' || !end.shown) return end;
    return { ...end, shown: paths && abridge(publicOutput(end.shown, paths), 10_000) };
  }

  private async abortIfHardPaused({ paused }: Run): Promise<void> {
    if ((await currentPause(this.database.manager))?.hard)
      paused.abort(new Revoked('The host was paused.'));
  }

  /**
   * Lets each epoch start only once. A stopping replica shares its queue with its successor, so a
   * launch may belong to the other.
   */
  private async admit({
    ticketId,
    epoch,
  }: {
    ticketId: number;
    epoch: number;
  }): Promise<Run | 'outdated' | 'not ours'> {
    const earlier = this.runs.get(ticketId);
    if (earlier && earlier.ticket.epoch >= epoch) return 'outdated';
    earlier?.revoked.abort(new Revoked('A newer Executor has the Ticket.'));
    await earlier?.ended.promise;

    const ticket = await byId(this.database.manager, TABLES.ticket, ticketId);
    const leased = this.lease.signalOf(ticket.lease);
    if (!holdsEpoch(ticket, epoch) || this.runs.has(ticketId)) return 'outdated';
    if (!leased || leased.aborted) return 'not ours';
    const revoked = new AbortController();
    const run = {
      ticket,
      revoked,
      signal: AbortSignal.any([leased, revoked.signal]),
      paused: new AbortController(),
      ended: Promise.withResolvers<undefined>(),
    };
    this.runs.set(ticketId, run);
    return run;
  }

  /**
   * Waits for a run to end. It then takes a checkpoint while the epoch still allows that, and frees
   * the slot.
   */
  private async supervise(run: Run, work: Promise<TurnEnd>): Promise<void> {
    const { id: ticketId, epoch } = run.ticket;
    const working = new AbortController();
    void this.keepCheckpointing(run, working.signal);
    const result = await work.catch((error: unknown) => {
      if (error instanceof Drained) run.revoked.abort(error);
      if (!run.signal.aborted && !run.paused.signal.aborted && !(error instanceof Revoked))
        this.log.error({ error, ticketId }, 'An Executor failed');
      return this.unlessDiskIsFull(run, error, {
        how: 'failed',
        failure: 'internal',
        detail: abridge(messageOf(error), 2000),
      });
    });
    working.abort();
    const end: TurnEnd =
      run.paused.signal.aborted && result.how === 'failed'
        ? { how: 'paused' }
        : this.withPublicDetail(result, run);
    if (!run.signal.aborted || this.lease.isLeaving) {
      await this.checkpoint(run);
      await run.executor
        ?.storeNotes()
        .catch((error: unknown) =>
          this.log.debug({ error, ticketId }, 'The last results could not be stored'),
        );
    }
    // An aborted run sends nothing. The engine has taken its Ticket, or will when it sees the lease
    // end.
    await this.commands
      .send(
        'ticket.turn-ended',
        { ticketId, epoch, end },
        { key: `${ticketId}.${epoch}`, signal: run.signal },
      )
      .catch(
        (error: unknown) =>
          run.signal.aborted || this.log.error({ error, ticketId }, 'A slot could not be freed'),
      );
    this.log.info({ ticketId, epoch, how: end.how }, 'An Executor stopped');
    this.backgroundJobs.leave(ticketId, { waiting: end.how === 'timed-out' });
    this.release(run);
  }

  private async keepCheckpointing(run: Run, signal: AbortSignal): Promise<void> {
    const { executor } = run;
    while (
      executor &&
      (await sleep(executor.checkpointSeconds * 1000, true, { signal }).catch(() => false))
    )
      await this.checkpoint(run);
  }

  private async checkpoint({ executor, ticket, signal }: Run): Promise<void> {
    await executor
      ?.checkpoint(signal)
      .catch((error: unknown) =>
        this.log.warn({ error, ticketId: ticket.id }, 'No checkpoint could be taken'),
      );
  }

  private release(run: Run): void {
    this.runs.delete(run.ticket.id);
    run.ended.resolve(undefined);
  }
}

/** A forge that answers other requests may still fail one with a 500, and not the next time. */
function isTransient(error: unknown): boolean {
  if (error instanceof GitError) return error.transient;
  return error instanceof Outage || statusOf(error) === 500;
}

/**
 * A rate limit or a store's outage ends by itself, so waiting for one uses none of a launch's
 * retries.
 */
function waitAskedBy(error: unknown): number | undefined {
  if (error instanceof Outage) return error.retryAfterMs;
  return isStoreOutage(error) ? STORE_PAUSE_MS : undefined;
}
