import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import { getsWebhooks, pollInterval } from '#domain';
import type { Fingerprint, Polling } from '#platforms';
import { Logger } from '#service';
import {
  notePollInterval,
  noteWebhooks,
  pollFacts,
  StoredSourceMemory,
  type PollKey,
  type ScopeFacts,
} from '#store';
import { Fingerprints } from './fingerprints.js';

/** After an outage, every scope is polled as if it had no webhooks, for this many usual intervals. */
const INTERVALS_AFTER_OUTAGE = 2;

interface PolledSource {
  source: string;
  polling: Polling;
  settings: Settings;
  /** This has every scope of every Source. */
  facts: ScopeFacts[];
}

/** Works out how often each scope is polled, from its webhooks, its activity and its fingerprint. */
@Injectable()
export class PollIntervals {
  private readonly fingerprints = new Map<string, Fingerprints>();
  /** Holds each Source's scopes that have had a webhook since the facts were last read. */
  private readonly delivered = new Map<string, Set<string>>();
  private isInOutage = false;
  private outageEndedAt = -Infinity;

  constructor(
    private readonly database: DataSource,
    private readonly log: Logger,
  ) {}

  /** This is stored later, so that it adds nothing to a webhook's answer. */
  noteWebhook(source: string, scope: string): void {
    this.delivered.set(source, (this.delivered.get(source) ?? new Set<string>()).add(scope));
  }

  /** Webhooks are refused while Postgres is out of reach, and most are never sent again. */
  noteOutage(): void {
    this.isInOutage = true;
  }

  async readFacts(holder: string): Promise<ScopeFacts[]> {
    for (const [source, scopes] of [...this.delivered]) {
      this.delivered.delete(source);
      await noteWebhooks(this.database.manager, source, [...scopes]);
    }
    const facts = await pollFacts(this.database.manager, holder);
    if (this.isInOutage) this.outageEndedAt = performance.now();
    this.isInOutage = false;
    return facts;
  }

  /** Returns the interval of each scope that is not polled at the Source's usual one. */
  async of(
    { source, polling, settings, facts }: PolledSource,
    usualSeconds: number,
  ): Promise<Map<string, number>> {
    const db = this.database.manager;
    const fingerprints = this.fingerprintsOf(source);
    const own = facts.filter((one) => one.source === source);
    const isAfterOutage =
      performance.now() - this.outageEndedAt < INTERVALS_AFTER_OUTAGE * usualSeconds * 1000;
    const held = own.flatMap((one) => {
      const slowestSeconds = one.isHeld && polling.slowestSeconds?.(settings.sources, one.scope);
      if (!slowestSeconds) return [];
      return isAfterOutage
        ? { ...one, slowestSeconds, getsWebhooks: false, isInDoubt: true }
        : { ...one, slowestSeconds, getsWebhooks: getsWebhooks(one, own) };
    });
    const read = polling.fingerprints?.bind(polling);
    const context = { settings, memory: new StoredSourceMemory(db, source) };
    if (read) fingerprints.refreshIfDue(held, usualSeconds, (scopes) => read(scopes, context));

    const intervals = new Map<string, number>();
    for (const one of held) {
      const seconds = pollInterval(
        { ...one, fingerprint: fingerprints.stateOf(one.scope) },
        { usualSeconds, slowestSeconds: one.slowestSeconds },
      );
      intervals.set(one.scope, seconds);
      const slower = seconds > usualSeconds ? seconds : null;
      if (slower !== one.intervalSeconds) await notePollInterval(db, one, slower);
    }
    return intervals;
  }

  takeFingerprint({ source, scope }: PollKey): Fingerprint | null {
    return this.fingerprintsOf(source).take(scope);
  }

  async idle(): Promise<void> {
    await Promise.all([...this.fingerprints.values()].map((one) => one.idle()));
  }

  private fingerprintsOf(source: string): Fingerprints {
    const fingerprints =
      this.fingerprints.get(source) ??
      new Fingerprints((error) => {
        this.log.warn({ error, source }, 'Repositories are polled one by one for now');
      });
    this.fingerprints.set(source, fingerprints);
    return fingerprints;
  }
}
