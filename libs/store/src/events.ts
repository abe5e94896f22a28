import { rows, type Db } from './database.js';
import type { StoredEvent } from './tables.js';

export type NewEvent = Pick<StoredEvent, 'source' | 'delivery' | 'name' | 'body'>;

/** Gives the event's id, or null for a delivery that is already stored. */
export async function storeEvent(
  db: Db,
  { source, delivery, name, body }: NewEvent,
): Promise<string | null> {
  const [stored] = await rows<{ id: string }>(
    db,
    `INSERT INTO events (source, delivery, name, body) VALUES ($1, $2, $3, $4)
     ON CONFLICT (source, delivery) DO NOTHING RETURNING id`,
    [source, delivery, name, body],
  );
  return stored?.id ?? null;
}

export async function dueEvents(db: Db, most: number): Promise<string[]> {
  const due = await rows<{ id: string }>(
    db,
    `SELECT id FROM events WHERE settled_at IS NULL AND parked_at IS NULL AND due_at <= now()
     ORDER BY due_at LIMIT $1`,
    [most],
  );
  return due.map(({ id }) => id);
}
