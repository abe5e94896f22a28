import { rows, type Db } from './database.js';
import { byIds } from './prepared-rows.js';
import { TABLES, type StoredEvent } from './tables.js';

export interface NewEvent extends Pick<StoredEvent, 'source' | 'delivery' | 'name' | 'body'> {
  /** Names the event's Thread, if that is known without calling the platform. */
  threadId?: string;
}

export type DueEvent = Pick<StoredEvent, 'id' | 'urgent'>;

/** Returns null for each delivery that is already stored, or is repeated within the list. */
export async function storeEvents(db: Db, events: NewEvent[]): Promise<(DueEvent | null)[]> {
  let end = 0;
  const described = events.map(({ body, ...event }) => ({
    ...event,
    start: (end += body.length) - body.length + 1,
    length: body.length,
  }));
  // The bodies are sent as one binary value, because an array would be sent as hex. The rows are
  // sorted so that two batches cannot deadlock.
  const stored = await rows<DueEvent & Pick<NewEvent, 'source' | 'delivery'>>(
    db,
    `INSERT INTO events (source, delivery, name, body, urgent)
     SELECT source, delivery, name, substring($2::bytea FROM start FOR length), (
       SELECT count(*) > 0 FROM subscriptions s JOIN tickets t ON t.id = s.ticket_id
       WHERE s.thread_id = "threadId" AND t.outcome IS NULL)
     FROM json_to_recordset($1) given (source text, delivery text, name text, "threadId" text, start integer, length integer)
     ORDER BY source, delivery, start
     ON CONFLICT (source, delivery) DO NOTHING RETURNING id, urgent, source, delivery`,
    [JSON.stringify(described), Buffer.concat(events.map(({ body }) => body))],
  );
  return events.map(({ source, delivery }) => {
    const at = stored.findIndex((one) => one.delivery === delivery && one.source === source);
    return at === -1 ? null : (stored.splice(at, 1)[0] ?? null);
  });
}

export async function storeEvent(db: Db, event: NewEvent): Promise<DueEvent | null> {
  return (await storeEvents(db, [event]))[0] ?? null;
}

/** Returns the events in the order of `ids`, with undefined for each that is settled or parked. */
export async function unsettledEvents(db: Db, ids: string[]): Promise<(StoredEvent | undefined)[]> {
  const found = await byIds(db, TABLES.event, ids);
  return ids.map((id) => found.find((one) => one.id === id && !one.settledAt && !one.parkedAt));
}

export async function settleEvents(db: Db, ids: string[]): Promise<void> {
  await rows(db, `UPDATE events SET settled_at = now(), parked_at = NULL WHERE id = ANY ($1)`, [
    ids,
  ]);
}

export function dueEvents(db: Db, limit: number): Promise<DueEvent[]> {
  return rows(
    db,
    `SELECT id, urgent FROM events WHERE settled_at IS NULL AND parked_at IS NULL AND due_at <= now()
     ORDER BY urgent DESC, due_at LIMIT $1`,
    [limit],
  );
}
