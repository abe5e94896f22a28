import type { Message, Thread, Trigger, TriggerDetail } from '#domain';

export interface WatchedPull {
  thread: Thread;
  /** This is true if an open Ticket follows the pull request. */
  active: boolean;
}

/** Lets a Source ask about what is already stored. */
export interface SourceMemory {
  /**
   * Lists the pull requests that an open Ticket follows. Each stays listed for `followDays` after
   * that Ticket's end or its own last Trigger.
   */
  watchedPulls(repository: string, followDays: number): Promise<WatchedPull[]>;
  /** Lists the pull requests that open Tickets follow, in all repositories. */
  followedPulls(): Promise<{ repository: string; number: number }[]>;
  /** Returns the newest failure of the default branch that became a Trigger. */
  lastBranchFailure(repository: string): Promise<TriggerDetail['ci']>;
  thread(id: string): Promise<Thread | null>;
  threadIds(prefix: string): Promise<string[]>;
  trigger(id: string): Promise<Trigger | null>;
  message(id: string): Promise<Message | null>;
  /**
   * Lists where the agent has written in the last `followDays`, or for a Ticket that is still open.
   */
  answered(followDays: number): Promise<{ threadId: string; replyTo: string }[]>;
  /** An event is `waiting` until it is settled or parked. */
  eventState(delivery: string): Promise<'absent' | 'waiting' | 'done'>;
}
