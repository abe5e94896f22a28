export interface Quota {
  limit: number;
  remaining: number;
  resetsAt: Date;
}

/**
 * These shares of a quota are kept for answering people. As it runs low, first CI goes unread,
 * and then polling stops.
 */
export const QUOTA_RESERVE = { fromCi: 0.1, fromPolling: 0.01 };

/** Keeps a platform's replies through a restart, so that asking again costs no quota. */
export interface ReplyCache {
  get(key: string): Promise<string | undefined>;
  set(key: string, reply: string): Promise<void>;
}

/** Holds one Source's rate limits, shared by all processes. Each of its accounts has its own. */
export interface RateLimits {
  /** Returns how long calls are blocked for, if they must leave a `reserve` share of the quota. */
  blockedMs(account: string, reserve?: number): Promise<number>;
  block(account: string, ms: number): Promise<void>;
  record(account: string, quota: Quota): Promise<void>;
  /** Reserves the next turn to write, and returns the time until it comes. */
  reserveWrite(account: string): Promise<number>;
  /** Shows on the Overview that a credential is refused, until it is next accepted. */
  noteRefused(subject: string, message: string): Promise<void>;
  noteAccepted(subject: string): Promise<void>;
}
