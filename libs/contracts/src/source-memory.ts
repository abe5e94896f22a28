import type { Message, Thread, Trigger, TriggerDetail } from '#domain';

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
  thread(id: string): Promise<Thread | null>;
  threadIds(prefix: string): Promise<string[]>;
  trigger(id: string): Promise<Trigger | null>;
  message(id: string): Promise<Message | null>;
  /** Where the agent has written in the last `followDays`, or for a Ticket that is still open. */
  answered(followDays: number): Promise<{ threadId: string; replyTo: string }[]>;
  /** An event is `waiting` until it is settled or parked. */
  eventState(delivery: string): Promise<'absent' | 'waiting' | 'done'>;
}
