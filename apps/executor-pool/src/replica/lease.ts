import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import { Renewal } from '#effects';
import { CommandClient } from '#queues';
import { Logger } from '#service';
import {
  drainLease,
  endLeases,
  readSettings,
  renewLease,
  takeLease,
  type Lease as Terms,
} from '#store';
import { findShortage, Sandbox, workRootOf } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';

interface LeaseListener {
  onSlots: (slots: number) => void;
  onRenewed: (lease: string) => Promise<void>;
  onLost: () => Promise<void>;
}

interface Held {
  id: string;
  renewal: Renewal;
}

/**
 * The lease shows that this replica is alive. Each lease has a new id, so nothing granted to an old
 * one becomes valid again.
 */
@Injectable()
export class Lease {
  private held: Held | null = null;
  /** Lists the leases that this replica lost, or tried to take, and has not yet ended. */
  private lapsed: string[] = [];
  private slots = 0;
  private isShortOfDisk = false;
  private listener: LeaseListener | undefined;
  private readonly leaving = new AbortController();

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly commands: CommandClient,
    private readonly sandbox: Sandbox,
    private readonly log: Logger,
  ) {}

  /**
   * Returns a signal that aborts when the lease is lost. Returns null if it is not the current
   * lease, or the replica is stopping.
   */
  signalOf(id: string | null): AbortSignal | null {
    return this.held?.id === id && !this.isLeaving ? this.held.renewal.signal : null;
  }

  get isLeaving(): boolean {
    return this.leaving.signal.aborted;
  }

  async join(listener: LeaseListener): Promise<void> {
    this.listener = listener;
    await this.take({ evict: true });
    void this.retakeWhenLost();
  }

  /**
   * Looks at the disks now, and stores what it finds. So a Ticket that is handed back for lack of
   * space is not granted to this replica again.
   */
  async checkDisks(settings: Settings): Promise<{ isShort: boolean }> {
    const isShort = this.shortage(settings) !== null;
    if (isShort && this.held) await this.renew(this.held.id);
    return { isShort };
  }

  /** Stops taking work, waits for the Executors to stop, and then hands their Tickets back. */
  async leave(executorsStopped: () => Promise<void>): Promise<void> {
    const { held, database, commands, log } = this;
    const leftToExpire = (error: unknown): void =>
      log.debug({ error }, 'The lease is left to expire');
    this.leaving.abort(new Error('The replica is stopping.'));
    if (held) await drainLease(database.manager, held.id).catch(leftToExpire);
    await executorsStopped();
    if (!held) return;
    held.renewal[Symbol.dispose]();
    await endLeases(database.manager, [...this.lapsed, held.id])
      .then(() =>
        commands.send('replicas.changed', {}, { key: held.id, signal: AbortSignal.timeout(1000) }),
      )
      .catch(leftToExpire);
  }

  private async take({ evict }: { evict: boolean }): Promise<void> {
    const db = this.database.manager;
    const id = randomUUID();
    if (this.held) this.lapsed.push(this.held.id);
    const renewal = new Renewal(this.config.leaseMs, () => this.renew(id));
    // This is set first, because a launch under this lease can arrive before the database's answer.
    this.held = { id, renewal };
    try {
      // The lapsed leases' Executors have already stopped. Ending the leases lets their Tickets
      // continue at once.
      await endLeases(db, this.lapsed);
      this.lapsed = [];
      const terms = await this.currentTerms(id);
      this.noteShortage(terms);
      if (!(await takeLease(db, terms, { evict }))) {
        throw new Error(
          `Another replica is named ${this.config.replica}. Give each its own SUPERAGENT_REPLICA.`,
        );
      }
    } catch (error) {
      renewal[Symbol.dispose]();
      throw error;
    }
    this.commands.tell('replicas.changed', {});
  }

  private async renew(id: string): Promise<boolean> {
    const before = this.slots;
    const terms = await this.currentTerms(id);
    const renewed = await renewLease(this.database.manager, terms);
    const hasSpaceChanged = this.noteShortage(terms);
    if (this.slots !== before || hasSpaceChanged) this.commands.tell('replicas.changed', {});
    if (renewed)
      this.listener
        ?.onRenewed(id)
        .catch((error: unknown) =>
          this.log.debug({ error }, 'The epochs are left to the next heartbeat'),
        );
    return renewed;
  }

  private async currentTerms(lease: string): Promise<Terms> {
    const settings = await readSettings(this.database.manager);
    this.slots = settings.execution.slotsPerReplica;
    this.listener?.onSlots(this.slots);
    return {
      lease,
      name: this.config.replica,
      pool: this.config.pool,
      slots: this.slots,
      sandbox: this.sandbox.kind,
      enforcement: this.sandbox.enforcement,
      model: this.config.model,
      shortage: this.shortage(settings),
      channel: this.commands.channel,
      ms: this.config.leaseMs,
    };
  }

  /** Homes, caches and mirrors are in the state directory, wherever the work root is. */
  private shortage({ execution }: Settings): Terms['shortage'] {
    const { stateDirectory } = this.config;
    const workRoot = workRootOf(execution.workRoot, stateDirectory);
    return findShortage([workRoot, stateDirectory], execution.minFreeDiskMb);
  }

  /** Returns true if the shortage has just begun or ended. */
  private noteShortage({ shortage }: Terms): boolean {
    if (this.isShortOfDisk === (shortage !== null)) return false;
    this.isShortOfDisk = shortage !== null;
    if (shortage) this.log.warn({ shortage }, 'A disk is nearly full, so no Ticket starts here');
    else this.log.info({}, 'The disk has room again');
    return true;
  }

  private async retakeWhenLost(): Promise<void> {
    while (this.held) {
      const { signal } = this.held.renewal;
      if (!signal.aborted) await once(signal, 'abort');
      await this.listener?.onLost();
      await sleep(this.config.leaseMs / 15, null, { signal: this.leaving.signal }).catch(
        () => null,
      );
      if (this.isLeaving) return;
      this.log.warn({}, 'The lease was lost, and its Executors are stopped');
      await this.take({ evict: false }).catch((error: unknown) =>
        this.log.error({ error }, 'No new lease could be taken'),
      );
    }
  }
}
