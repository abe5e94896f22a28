import type { Caller } from './accounts.js';

const LIMIT = 5000;

interface Window {
  used: number;
  /** This is in seconds since 1970. */
  reset: number;
}

/** Tracks the primary rate limit, which is separate for each user and each installation. */
export class Quotas {
  private readonly windows = new Map<object, Window>();

  used(caller: Caller): number {
    return this.windowOf(caller).used;
  }

  isSpent(caller: Caller): boolean {
    return this.used(caller) >= LIMIT;
  }

  charge(caller: Caller): void {
    this.windowOf(caller).used += 1;
  }

  /** Uses up all but `left` of the quota for this many seconds. Returns the time of the reset. */
  exhaust({ user, installation }: Omit<Caller, 'access'>, seconds: number, left = 0): Date {
    const reset = Math.ceil(Date.now() / 1000 + seconds);
    this.windows.set(installation ?? user, { used: LIMIT - left, reset });
    return new Date(reset * 1000);
  }

  headers(caller: Caller): Record<string, number> {
    const { used, reset } = this.windowOf(caller);
    return {
      'x-ratelimit-limit': LIMIT,
      'x-ratelimit-used': used,
      'x-ratelimit-remaining': LIMIT - used,
      'x-ratelimit-reset': reset,
    };
  }

  private windowOf({ user, installation }: Caller): Window {
    const seconds = Date.now() / 1000;
    const current = this.windows.get(installation ?? user);
    if (current && current.reset > seconds) return current;
    const next = { used: 0, reset: Math.ceil(seconds) + 3600 };
    this.windows.set(installation ?? user, next);
    return next;
  }
}
