import { createHash } from 'node:crypto';
import { failureOf, Outage, type Settings, type SourceMemory } from '#contracts';
import type { Queues } from '#queues';
import { Gone, type Fingerprint, type RawEvent, type Round } from '#platforms';
import {
  storeEvent,
  StoredSourceMemory,
  TABLES,
  type Db,
  type PollKey,
  type PollProgress,
  type Unreadable,
} from '#store';

const MALFORMED_REMEMBERED = 200;
/** A dropped item stays visible in the panel for this long. */
const DROPPED_SHOWN_MS = 86_400_000;

interface RoundContext {
  db: Db;
  queues: Queues;
  settings: Settings;
  since: Date;
  fingerprint: Fingerprint | null;
  /** Ends the round at its next item. */
  signal: AbortSignal;
}

/** Records one polling round: its events, its cursors, and what could not be read. */
export class StoredRound implements Round {
  readonly settings: Settings;
  readonly since: Date;
  readonly memory: SourceMemory;
  readonly cursors: Record<string, string>;
  readonly fingerprint: Fingerprint | null;
  newsAt: Date | null = null;
  isUnsettled = false;
  private readonly malformed = new Set<string>();
  /** The value is null for an item that was read. */
  private readonly outcomes = new Map<string, Unreadable | null>();

  constructor(
    private readonly before: PollKey & PollProgress,
    private readonly context: RoundContext,
  ) {
    this.settings = context.settings;
    // Platforms give times in whole seconds.
    this.since = new Date(new Date(context.since).setMilliseconds(0));
    this.memory = new StoredSourceMemory(context.db, before.source);
    this.cursors = { ...before.cursors };
    this.fingerprint = context.fingerprint;
  }

  noteNews(at: Date): void {
    if (!this.newsAt || at > this.newsAt) this.newsAt = at;
  }

  pollAgain(): void {
    this.isUnsettled = true;
  }

  async offer(delivery: string, make: () => RawEvent | Promise<RawEvent>): Promise<void> {
    const { db, queues } = this.context;
    const { source } = this.before;
    if (await db.existsBy(TABLES.event, { source, delivery })) return;
    const stored = await storeEvent(db, { source, delivery, ...(await make()) });
    if (stored) queues.addEvent(stored);
  }

  skipMalformed(entry: unknown): void {
    this.malformed.add(createHash('sha256').update(JSON.stringify(entry)).digest('base64url'));
  }

  async read(
    item: string,
    work: () => Promise<unknown>,
    giveUpAfterMs = Infinity,
  ): Promise<boolean> {
    const { signal } = this.context;
    signal.throwIfAborted();
    const earlier = this.before.unreadable.find((one) => one.item === item);
    if (earlier?.droppedAt) {
      this.outcomes.set(item, earlier);
      return true;
    }
    try {
      await work();
      if (!this.outcomes.has(item)) this.outcomes.set(item, null);
      return true;
    } catch (error) {
      // Neither a stop nor a wait that the platform asks for is this item's fault.
      if (signal.aborted || (error instanceof Outage && error.retryAfterMs)) throw error;
      const now = new Date().toISOString();
      const firstFailedAt = earlier?.firstFailedAt ?? now;
      const dropped =
        error instanceof Gone || Date.now() - Date.parse(firstFailedAt) >= giveUpAfterMs;
      this.outcomes.set(item, {
        item,
        error: failureOf(error).error,
        failures: (earlier?.failures ?? 0) + 1,
        firstFailedAt,
        droppedAt: dropped ? now : null,
      });
      return dropped;
    }
  }

  /**
   * After a complete round that read other items, this forgets the unreadable items that the round
   * no longer asked for.
   */
  progress({ complete }: { complete: boolean }): PollProgress {
    const { malformed, lastMalformed, unreadable } = this.before;
    const added = [...this.malformed].filter((entry) => !lastMalformed.includes(entry));
    const outcomes = [...this.outcomes.values()];
    const forgets =
      complete && outcomes.length > 0 && outcomes.every((one) => !one || one.droppedAt);
    const unasked = unreadable.filter(
      ({ item, droppedAt }) =>
        !this.outcomes.has(item) &&
        (droppedAt ? Date.now() - Date.parse(droppedAt) < DROPPED_SHOWN_MS : !forgets),
    );
    return {
      cursors: this.cursors,
      malformed: malformed + added.length,
      lastMalformed: [...lastMalformed, ...added].slice(-MALFORMED_REMEMBERED),
      unreadable: [...unasked, ...outcomes.filter((one) => one !== null)],
    };
  }
}
