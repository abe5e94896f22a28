import { rows, type Db } from './database.js';
import type { Unreadable } from './polls.js';

/** A scope is in error only after this many failures in a row. */
const FAILURES_FOR_ERROR = 3;

export interface ScopeHealth {
  /** This is a repository, a chat, or the account's notifications. */
  scope: string;
  state: 'ok' | 'error';
  lastSuccessAt: Date | null;
  /**
   * Counts consecutive failures, either of whole rounds or of the item that has failed most often.
   */
  failures: number;
  lastError: string | null;
  /** Counts the list entries that were skipped as malformed. */
  malformed: number;
  unreadable: Unreadable[];
  lastWebhookAt: Date | null;
  /** This is null unless the scope is polled less often than usual. */
  intervalSeconds: number | null;
}

export interface QuotaHealth {
  account: string;
  limit: number | null;
  remaining: number | null;
  resetsAt: Date | null;
  /** This is set while a rate limit blocks every call. */
  blockedUntil: Date | null;
}

export interface SourceHealth {
  source: string;
  state: 'ok' | 'error';
  scopes: ScopeHealth[];
  quotas: QuotaHealth[];
}

type Stored<Row> = Row & { source: string };

/** Returns the health of each Source that is polled or has been called. */
export async function sourceHealth(db: Db): Promise<SourceHealth[]> {
  const polls = await rows<Stored<Omit<ScopeHealth, 'state'>>>(
    db,
    `SELECT source, scope, last_success_at AS "lastSuccessAt", failures, last_error AS "lastError", malformed, unreadable,
       webhook_at AS "lastWebhookAt", interval_seconds AS "intervalSeconds"
     FROM polls ORDER BY scope`,
  );
  const limits = await rows<Stored<QuotaHealth>>(
    db,
    `SELECT source, account, quota AS "limit", remaining, resets_at AS "resetsAt",
       CASE WHEN blocked_until > now() THEN blocked_until END AS "blockedUntil"
     FROM rate_limits ORDER BY account`,
  );
  const sources = new Set([...polls, ...limits].map(({ source }) => source));
  return [...sources].sort().map((name) => {
    const own = <Row>(all: Stored<Row>[]): Omit<Stored<Row>, 'source'>[] =>
      all.flatMap(({ source, ...rest }) => (source === name ? [rest] : []));
    const scopes = own(polls).map(judge);
    const state = scopes.some((scope) => scope.state === 'error') ? 'error' : 'ok';
    return { source: name, state, scopes, quotas: own(limits) };
  });
}

/**
 * Returns for how many seconds each Source has gone without starting a poll. A change of the settings
 * counts as a start, since it may have ended a pause. The key null has that time alone. A scope that
 * a live replica polls slowly on purpose counts as just started, until it is due.
 */
export async function secondsUnpolled(db: Db): Promise<Map<string | null, number>> {
  const found = await rows<{ source: string | null; seconds: number | null }>(
    db,
    `SELECT source, extract(epoch FROM now() - greatest(polled_at, saved_at))::float8 AS seconds
     FROM (SELECT source, max(greatest(polled_at, least(now(), held_until, polled_at + coalesce(interval_seconds, 0) * interval '1 s'))) AS polled_at
           FROM polls GROUP BY source UNION ALL SELECT NULL, NULL) polled,
          (SELECT max(created_at) AS saved_at FROM settings WHERE name = 'sources') saved`,
  );
  return new Map(found.map(({ source, seconds }) => [source, seconds ?? 0]));
}

export interface FailingLookups {
  source: string;
  count: number;
  error: string;
}

/**
 * Lists the Sources whose events keep failing. A parked event counts only until a later one is
 * settled, since that shows that the fault was its own.
 */
export function failingLookups(db: Db): Promise<FailingLookups[]> {
  return rows(
    db,
    `SELECT source, count(*)::integer AS count, (array_agg(last_error ORDER BY id DESC))[1] AS error FROM events e
     WHERE settled_at IS NULL AND failures >= ${FAILURES_FOR_ERROR}
       AND (parked_at IS NULL OR NOT EXISTS (SELECT FROM events WHERE settled_at > e.parked_at AND source = e.source))
     GROUP BY source`,
  );
}

function judge(stored: Omit<ScopeHealth, 'state'>): ScopeHealth {
  const [worst] = stored.unreadable
    .filter(({ droppedAt }) => droppedAt === null)
    .sort((one, other) => other.failures - one.failures);
  const failures = Math.max(stored.failures, worst?.failures ?? 0);
  return {
    ...stored,
    state: failures >= FAILURES_FOR_ERROR ? 'error' : 'ok',
    failures,
    lastError: stored.lastError ?? (worst ? `${worst.item}: ${worst.error}` : null),
  };
}
