import type { Thread, TriggerDetail } from '#domain';

export interface WatchedPull {
  thread: Thread;
  /** An open Ticket follows it. */
  active: boolean;
}

/** What a Source may ask about what is already on record. */
export interface SourceMemory {
  /** Those that an open Ticket follows, and for `followDays` after its end or their last Trigger. */
  watchedPulls(repository: string, followDays: number): Promise<WatchedPull[]>;
  /** The newest failure of the default branch that became a Trigger. */
  lastBranchFailure(repository: string): Promise<TriggerDetail['ci']>;
}
