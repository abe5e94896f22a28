import type { Settings } from '#contracts';
import { SETTINGS } from '#platforms';
import { rows, type Db } from './database.js';

/** Identifies a part of a Source that is polled separately, such as a repository or a chat. */
export interface PollKey {
  source: string;
  scope: string;
}

/** Describes an item in a scope that could not be read. Times are ISO 8601. */
export interface Unreadable {
  item: string;
  error: string;
  failures: number;
  firstFailedAt: string;
  /** This is set once the item is no longer retried. */
  droppedAt: string | null;
}

export interface PollProgress {
  cursors: Record<string, string>;
  malformed: number;
  /** Holds digests of the latest malformed entries, so that none is counted twice. */
  lastMalformed: string[];
  unreadable: Unreadable[];
}

export interface ClaimedPoll extends PollKey, PollProgress {
  failures: number;
}

/** What a round has learnt of how soon the next one is needed. */
export interface PollOutcome extends PollProgress {
  /** This is the time of the newest entry that no earlier round had seen. */
  newsAt: Date | null;
  isUnsettled: boolean;
}

export interface PollLease {
  holder: string;
  leaseMs: number;
}

/** A new scope is first due one interval from now. */
export async function addPoll(db: Db, { source, scope }: PollKey): Promise<void> {
  await db.query(`INSERT INTO polls (source, scope) VALUES ($1, $2) ON CONFLICT DO NOTHING`, [
    source,
    scope,
  ]);
}

export async function removePollsExcept(db: Db, source: string, kept: string[]): Promise<void> {
  await db.query(`DELETE FROM polls WHERE source = $1 AND scope <> ALL ($2)`, [source, kept]);
}

/** Claims the scopes that are due, unless another replica holds them. */
export function claimDuePolls(
  db: Db,
  wanted: (PollKey & { seconds: number })[],
  { holder, leaseMs }: PollLease,
): Promise<ClaimedPoll[]> {
  return rows(
    db,
    `UPDATE polls p SET holder = $2, held_until = now() + $3 * interval '1 ms', polled_at = now()
     FROM jsonb_to_recordset($1) AS w (source text, scope text, seconds float8)
     WHERE (p.source, p.scope) = (w.source, w.scope) AND p.polled_at + w.seconds * interval '1 s' <= now()
       AND (p.holder = $2 OR p.held_until <= now())
     RETURNING p.source, p.scope, cursors, malformed, last_malformed AS "lastMalformed", unreadable, failures`,
    [JSON.stringify(wanted), holder, leaseMs],
  );
}

/** Renews a replica's lease on all its scopes, and returns them. A lease of 0 releases them. */
export function renewPolls(db: Db, { holder, leaseMs }: PollLease): Promise<PollKey[]> {
  return rows(
    db,
    `UPDATE polls SET held_until = now() + $2 * interval '1 ms' WHERE holder = $1 RETURNING source, scope`,
    [holder, leaseMs],
  );
}

/** Changes nothing if another replica has taken the scope meanwhile. */
export async function finishPoll(
  db: Db,
  { source, scope, holder }: PollKey & { holder: string },
  { cursors, malformed, lastMalformed, unreadable, newsAt, isUnsettled }: PollOutcome,
  error: string | null,
): Promise<void> {
  await db.query(
    `UPDATE polls SET cursors = $4, malformed = $5, last_malformed = $6, unreadable = $7, last_error = $8::text,
       news_at = greatest(news_at, $9), unsettled = $10,
       failures = CASE WHEN $8::text IS NULL THEN 0 ELSE failures + 1 END,
       last_success_at = CASE WHEN $8::text IS NULL THEN now() ELSE last_success_at END
     WHERE source = $1 AND scope = $2 AND holder = $3`,
    [
      source,
      scope,
      holder,
      cursors,
      malformed,
      lastMalformed,
      JSON.stringify(unreadable),
      error,
      newsAt,
      isUnsettled,
    ],
  );
}

/**
 * Returns since when the `sources` settings have satisfied `holds` without a break. Returns null if
 * they do not now.
 */
export async function configuredSince(
  db: Db,
  holds: (sources: Settings['sources']) => boolean,
): Promise<Date | null> {
  const revisions = await rows<{ value: unknown; savedAt: Date }>(
    db,
    `SELECT value, created_at AS "savedAt" FROM settings WHERE name = 'sources' ORDER BY revision DESC`,
  );
  let since: Date | null = null;
  for (const { value, savedAt } of revisions) {
    if (!holds(SETTINGS.sources.parse(value))) break;
    since = savedAt;
  }
  return since;
}
