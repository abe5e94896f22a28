import type { Settings, SourceMemory } from '#contracts';
import type { RawEvent } from './raw-event.js';

/** Has a digest for each part of a scope. A part that has changed has another digest. */
export type Fingerprint = Record<string, string>;

/** How a Source is asked for what its pushes may have missed. */
export interface Polling {
  /** The parts that are polled each by itself, such as repositories. */
  scopes(sources: Settings['sources']): string[];
  /** A scope counts as newly set up whenever this changes. */
  versionOf?(sources: Settings['sources'], scope: string): string;
  /** Null while it is paused. */
  intervalSeconds(sources: Settings['sources']): number | null;
  /** A scope that has one is polled less often while it is quiet or gets webhooks, up to this. */
  slowestSeconds?(sources: Settings['sources'], scope: string): number | null;
  /** Asks about many scopes in few requests. One that it cannot vouch for is left out. */
  fingerprints?(
    scopes: string[],
    context: Pick<Round, 'settings' | 'memory'>,
  ): Promise<Map<string, Fingerprint>>;
  poll(scope: string, round: Round): Promise<void>;
}

/** One poll of one scope. */
export interface Round {
  readonly settings: Settings;
  readonly memory: SourceMemory;
  /** When the scope was set up. Nothing older is heard. */
  readonly since: Date;
  /** Kept for the next round, even if this one fails. */
  readonly cursors: Record<string, string>;
  /** It was taken before this round. If it is null, everything must be read. */
  readonly fingerprint: Fingerprint | null;
  /** Records that something happened at this time, which no earlier round had seen. */
  noteNews(at: Date): void;
  /** Asks for another round soon, since something will change with no further event. */
  pollAgain(): void;
  /** Stores an event, unless one with this key is stored. Only then is it made. */
  offer(key: string, make: () => RawEvent | Promise<RawEvent>): Promise<void>;
  /** Counts a list entry that had to be skipped. */
  skipMalformed(entry: unknown): void;
  /**
   * Records a failure against the item, so that the round goes on, and gives false if it must be
   * tried again. It is dropped once it is `Gone`, or has been failing for `patienceMs`.
   */
  read(item: string, work: () => Promise<unknown>, patienceMs?: number): Promise<boolean>;
}
