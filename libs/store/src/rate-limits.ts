import type { Quota, RateLimits } from '#contracts';
import { platformNamed } from '#platforms';
import { row, rows, type Db } from './database.js';
import { readSettings } from './settings.js';

/** The waits are worked out on the database's clock, which every process shares. */
export class StoredRateLimits implements RateLimits {
  constructor(
    private readonly db: Db,
    private readonly source: string,
    /** This share of each quota is always left to the other services. */
    private readonly ownReserve = 0,
  ) {}

  async blockedMs(account: string, reserve = 0): Promise<number> {
    const [blocked] = await rows<{ ms: number }>(
      this.db,
      `SELECT ceil(extract(epoch FROM until - now()) * 1000)::float8 AS ms
       FROM rate_limits, greatest(blocked_until, CASE WHEN remaining < quota * $3::float8 THEN resets_at END) until
       WHERE source = $1 AND account = $2 AND until > now()`,
      [this.source, account, Math.max(reserve, this.ownReserve)],
    );
    return blocked?.ms ?? 0;
  }

  async block(account: string, ms: number): Promise<void> {
    await rows(
      this.db,
      `INSERT INTO rate_limits AS old (source, account, blocked_until) VALUES ($1, $2, now() + $3 * interval '1 ms')
       ON CONFLICT (source, account) DO UPDATE SET blocked_until = greatest(old.blocked_until, excluded.blocked_until)`,
      [this.source, account, ms],
    );
  }

  async record(account: string, { limit, remaining, resetsAt }: Quota): Promise<void> {
    await rows(
      this.db,
      `INSERT INTO rate_limits (source, account, quota, remaining, resets_at) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (source, account) DO UPDATE SET quota = $3, remaining = $4, resets_at = $5`,
      [this.source, account, limit, remaining, resetsAt],
    );
  }

  async reserveWrite(account: string): Promise<number> {
    const { sources } = await readSettings(this.db);
    const seconds = platformNamed(this.source)?.scopes.summary(sources).writeIntervalSeconds ?? 0;
    const { ms } = await row<{ ms: number }>(
      this.db,
      `INSERT INTO rate_limits AS old (source, account, last_write_at) VALUES ($1, $2, now())
       ON CONFLICT (source, account) DO UPDATE SET last_write_at = greatest(now(), old.last_write_at + $3 * interval '1 s')
       RETURNING ceil(extract(epoch FROM last_write_at - now()) * 1000)::float8 AS ms`,
      [this.source, account, seconds],
    );
    return ms;
  }

  async noteRefused(subject: string, message: string): Promise<void> {
    await rows(
      this.db,
      `INSERT INTO refusals (source, subject, message) VALUES ($1, $2, $3)
       ON CONFLICT (source, subject) DO UPDATE SET message = $3, refused_at = now()`,
      [this.source, subject, message],
    );
  }

  async noteAccepted(subject: string): Promise<void> {
    await rows(this.db, `DELETE FROM refusals WHERE source = $1 AND subject = $2`, [
      this.source,
      subject,
    ]);
  }
}

/**
 * Returns the platforms' messages about refused credentials. One that nobody has tried for an hour
 * counts as unused.
 */
export function refusals(db: Db): Promise<{ source: string; message: string }[]> {
  return rows(
    db,
    `SELECT DISTINCT source, message FROM refusals WHERE refused_at > now() - interval '1 hour' ORDER BY message`,
  );
}
