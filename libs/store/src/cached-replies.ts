import type { ReplyCache } from '#contracts';
import { rows, type Db } from './database.js';

/** A reply that is still in use is saved again each day, so only unused ones get this old. */
const KEPT_DAYS = 7;

export class StoredReplyCache implements ReplyCache {
  constructor(
    private readonly db: Db,
    private readonly source: string,
  ) {}

  async get(key: string): Promise<string | undefined> {
    const sql = `SELECT reply FROM cached_replies WHERE source = $1 AND key = $2`;
    return (await rows<{ reply: string }>(this.db, sql, [this.source, key]))[0]?.reply;
  }

  async set(key: string, reply: string): Promise<void> {
    await rows(
      this.db,
      `WITH expired AS (
         DELETE FROM cached_replies WHERE (source, key) IN (
           SELECT source, key FROM cached_replies WHERE saved_at < now() - interval '${KEPT_DAYS} days' AND key <> $2
           FOR UPDATE SKIP LOCKED))
       INSERT INTO cached_replies (source, key, reply) VALUES ($1, $2, $3)
       ON CONFLICT (source, key) DO UPDATE SET reply = $3, saved_at = now()`,
      [this.source, key, reply],
    );
  }
}
