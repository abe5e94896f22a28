import { GIVEN_UP, type Trigger } from '#domain';
import { rows, type Db } from './database.js';
import { byIds, select } from './prepared-rows.js';
import { TABLES } from './tables.js';

const IS_GIVEN_UP = `EXISTS (
  SELECT FROM ownerships o
  WHERE o.trigger_id = t.id AND o.ticket_id = ANY (t.owner_ids) AND o.state IN ('${GIVEN_UP.join("', '")}'))`;

/** Returns the Triggers in the order of `ids`. */
export async function triggersById(db: Db, ids: string[]): Promise<Trigger[]> {
  if (ids.length === 0) return [];
  const found = await byIds(db, TABLES.trigger, ids);
  return ids.flatMap((id) => found.find((trigger) => trigger.id === id) ?? []);
}

/** Returns the Triggers that await an Eval, and those that one of their owners has given up. */
export function triggersToTriage(db: Db, threadId: string): Promise<Trigger[]> {
  return select(
    db,
    TABLES.trigger,
    `WHERE thread_id = $1 AND (awaits_eval OR ${IS_GIVEN_UP}) ORDER BY occurred_at, received_at`,
    [threadId],
  );
}

/**
 * Returns the sender whom the Router's latest Eval of a Thread asked a question, if that was in the
 * last day.
 */
export async function askedByRouter(db: Db, threadId: string): Promise<string | null> {
  const [latest] = await rows<{ asked: string | null }>(db, askedByRouterAt('$1'), [threadId]);
  return latest?.asked ?? null;
}

/** Writes the query of `askedByRouter`, for now or for an earlier time. Both arguments are SQL. */
export function askedByRouterAt(threadId: string, time?: string): string {
  return `SELECT jsonb_path_query_first(decisions, '$[*].asked') #>> '{}' AS asked FROM evals e
    WHERE e.thread_id = ${threadId} AND e.strength = 'explicit' AND e.outcome = 'decided'
      AND e.ended_at > ${time ?? 'now()'} - interval '1 day' ${time ? `AND e.ended_at < ${time}` : ''}
    ORDER BY e.id DESC LIMIT 1`;
}

/** Keeps a message's latest text beside its Trigger's, unless a later one is kept already. */
export async function noteEdit(
  db: Db,
  { id, text }: { id: string; text: string },
  at: Date,
): Promise<void> {
  await rows(
    db,
    `UPDATE triggers SET edited_text = nullif($2, text), edited_at = $3
     WHERE id = $1 AND coalesce(edited_text, text) <> $2 AND NOT detail ? 'erased' AND (edited_at IS NULL OR edited_at <= $3)`,
    [id, text, at],
  );
}

export async function editedTexts(db: Db, ids: string[]): Promise<Map<string, string>> {
  const sql = `SELECT id, edited_text AS text FROM triggers WHERE id = ANY ($1) AND edited_text IS NOT NULL`;
  const found = await rows<{ id: string; text: string }>(db, sql, [ids]);
  return new Map(found.map(({ id, text }) => [id, text]));
}

/** Returns the ids of the Triggers in these Threads whose messages were deleted or recalled. */
export async function withdrawnIn(db: Db, threadIds: string[]): Promise<string[]> {
  const found = await rows<{ id: string }>(
    db,
    `SELECT detail ->> 'withdraws' AS id FROM triggers WHERE thread_id = ANY ($1) AND kind = 'withdrawn'`,
    [threadIds],
  );
  return found.map(({ id }) => id);
}

/** Returns the Triggers in a Ticket's Threads whose text contains these words. */
export function triggersQuoting(db: Db, ticketId: number, words: string): Promise<Trigger[]> {
  return db
    .createQueryBuilder(TABLES.trigger, 't')
    .where('t.thread_id IN (SELECT thread_id FROM subscriptions WHERE ticket_id = :ticketId)')
    .andWhere('strpos(t.text, :words) > 0', { ticketId, words })
    .getMany();
}
