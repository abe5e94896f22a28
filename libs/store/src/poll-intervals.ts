import type { PollFacts } from '#domain';
import { rows, type Db } from './database.js';
import type { PollKey } from './polls.js';

export interface ScopeFacts extends PollKey, PollFacts {
  isHeld: boolean;
  intervalSeconds: number | null;
}

const age = (column: string): string => `extract(epoch FROM now() - ${column})::float8`;

/** Returns what decides how often each scope is polled, as this `holder` sees it. */
export function pollFacts(db: Db, holder: string): Promise<ScopeFacts[]> {
  return rows(
    db,
    `SELECT source, scope, ${age('added_at')} AS added, ${age('webhook_at')} AS webhook, ${age('news_at')} AS news,
       holder IS NOT DISTINCT FROM $1 AS "isHeld", interval_seconds AS "intervalSeconds", unsettled AS "isUnsettled",
       holder IS DISTINCT FROM $1 OR failures > 0 OR unreadable @> '[{"droppedAt": null}]' AS "isInDoubt",
       scope IN (SELECT lower(repository) FROM tickets WHERE outcome IS NULL AND updated_at > now() - interval '1 hour') AS "hasWork"
     FROM polls`,
    [holder],
  );
}

export async function noteWebhooks(db: Db, source: string, scopes: string[]): Promise<void> {
  await rows(db, `UPDATE polls SET webhook_at = now() WHERE source = $1 AND scope = ANY ($2)`, [
    source,
    scopes,
  ]);
}

/** Records how slowly a scope is polled, so that it is not taken for one that nobody reads. */
export async function notePollInterval(
  db: Db,
  { source, scope }: PollKey,
  seconds: number | null,
): Promise<void> {
  await rows(db, `UPDATE polls SET interval_seconds = $3 WHERE source = $1 AND scope = $2`, [
    source,
    scope,
    seconds,
  ]);
}
