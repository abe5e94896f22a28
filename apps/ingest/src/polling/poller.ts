import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import pLimit from 'p-limit';
import { failureOf, Secrets, type Settings } from '#contracts';
import { Queues } from '#queues';
import { Logger } from '#service';
import { Platforms, type Polling } from '#platforms';
import {
  addPoll,
  claimDuePolls,
  configuredSince,
  finishPoll,
  readSettings,
  removePollsExcept,
  renewPolls,
  type ClaimedPoll,
  type PollLease,
  type PollKey,
} from '#store';
import { INGEST_CONFIG, type IngestConfig } from '../config.js';
import { AccessChecks } from './access-checks.js';
import { PollIntervals } from './intervals.js';
import { StoredRound } from './round.js';

const SCOPES_AT_ONCE = 4;
/** A change of the settings is noticed within this time. */
const MAX_TICK_MS = 1000;

interface Running {
  key: PollKey;
  stop: AbortController;
  done: Promise<void>;
}

/**
 * Polls every scope that is due. A replica keeps the scopes that it has claimed for as long as it
 * lives. So no two replicas poll a scope at once, and what it remembers of them stays useful.
 */
@Injectable()
export class Poller implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly lease: PollLease;
  private readonly stopping = new AbortController();
  private readonly limit = pLimit(SCOPES_AT_ONCE);
  private readonly running = new Set<Running>();
  private ticking: Promise<void> | undefined;
  private revision = -1;

  constructor(
    @Inject(INGEST_CONFIG) { leaseMs }: IngestConfig,
    private readonly database: DataSource,
    private readonly queues: Queues,
    private readonly platforms: Platforms,
    private readonly intervals: PollIntervals,
    private readonly accessChecks: AccessChecks,
    private readonly secrets: Secrets,
    private readonly log: Logger,
  ) {
    this.lease = { holder: randomUUID(), leaseMs };
  }

  onApplicationBootstrap(): void {
    this.ticking = this.keepTicking();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.ticking;
    await this.intervals.idle();
    await Promise.all([...this.running].map(({ done }) => done));
    await renewPolls(this.database.manager, { ...this.lease, leaseMs: 0 }).catch(this.warn);
  }

  private readonly warn = (error: unknown): undefined => {
    this.log.warn({ error }, 'Polling failed');
  };

  private async keepTicking(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      const soonestMs = await this.tick().catch((error: unknown) => {
        this.warn(error);
        this.intervals.noteOutage();
        return Infinity;
      });
      const waitMs = Math.min(soonestMs, MAX_TICK_MS, this.lease.leaseMs / 3);
      await sleep(waitMs, null, { signal }).catch(() => null);
    }
  }

  /** Returns the shortest interval of any Source, in milliseconds. */
  private async tick(): Promise<number> {
    const db = this.database.manager;
    const held = await renewPolls(db, this.lease);
    for (const { key, stop } of this.running) if (!held.some(isSame(key))) stop.abort();

    const settings = await readSettings(db);
    this.accessChecks.noteSettings(settings);
    const facts = await this.intervals.readFacts(this.lease.holder);
    let soonestMs = Infinity;
    for (const [source, { polling }] of this.platforms.sources) {
      if (!polling) continue;
      const keys = polling.scopes(settings.sources).map((scope) => ({ source, scope }));
      if (settings.revisions.sources !== this.revision) {
        await removePollsExcept(db, source, polling.scopes(settings.sources));
        for (const key of keys) await addPoll(db, key);
      }
      const seconds = polling.intervalSeconds(settings.sources);
      if (seconds === null) continue;
      soonestMs = Math.min(soonestMs, seconds * 1000);
      const intervals = await this.intervals.of({ source, polling, settings, facts }, seconds);
      const busy = [...this.running].map(({ key }) => key);
      const idle = keys
        .filter((key) => !busy.some(isSame(key)))
        .map((key) => ({ ...key, seconds: intervals.get(key.scope) ?? seconds }));
      for (const claimed of await claimDuePolls(db, idle, this.lease))
        this.start(polling, claimed, settings);
    }
    this.revision = settings.revisions.sources;
    return soonestMs;
  }

  private start(polling: Polling, claimed: ClaimedPoll, settings: Settings): void {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, this.stopping.signal]);
    const done = this.limit(() => this.poll(polling, claimed, { settings, signal }))
      .catch(this.warn)
      .finally(() => this.running.delete(running));
    const running: Running = { key: claimed, stop, done };
    this.running.add(running);
  }

  private async poll(
    polling: Polling,
    claimed: ClaimedPoll,
    { settings, signal }: { settings: Settings; signal: AbortSignal },
  ): Promise<void> {
    const db = this.database.manager;
    const { source, scope } = claimed;
    const version = polling.versionOf?.(settings.sources, scope);
    const since = await configuredSince(
      db,
      (sources) =>
        polling.scopes(sources).includes(scope) && polling.versionOf?.(sources, scope) === version,
    );
    if (!since || signal.aborted) return;
    const latest = this.intervals.takeFingerprint(claimed);
    // What failed may be in a part that has not changed since.
    const hasFailed = claimed.failures > 0 || claimed.unreadable.some((one) => !one.droppedAt);
    const round = new StoredRound(claimed, {
      db,
      queues: this.queues,
      settings,
      since,
      signal,
      fingerprint: hasFailed ? null : latest,
    });
    let failure: string | null = null;
    try {
      await polling.poll(scope, round);
    } catch (error) {
      if (error === signal.reason) return;
      this.log.warn({ error, source, scope }, 'A poll failed');
      failure = failureOf(error).error;
    }
    const { secrets, lease } = this;
    const progress = secrets.redact(round.progress({ complete: failure === null }));
    await finishPoll(
      db,
      { source, scope, holder: lease.holder },
      { ...progress, newsAt: round.newsAt, isUnsettled: round.isUnsettled },
      secrets.redact(failure),
    );
  }
}

function isSame(one: PollKey): (other: PollKey) => boolean {
  return ({ source, scope }) => source === one.source && scope === one.scope;
}
