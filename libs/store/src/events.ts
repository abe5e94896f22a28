import { rows, type Db } from './database.js';
import type { StoredEvent } from './tables.js';

export interface NewEvent extends Pick<StoredEvent, 'source' | 'delivery' | 'name' | 'body'> {
  /** The Thread that it is about, where that can be told at a glance. */
  threadId?: string;
}

export interface DueEvent {
  id: string;
  /** An open Ticket follows its Thread, so it goes ahead of any backlog. */
  urgent: boolean;
}

/** Null for a delivery that is already stored. */
export async function storeEvent(
  db: Db,
  { source, delivery, name, body, threadId }: NewEvent,
): Promise<DueEvent | null> {
  const [stored] = await rows<DueEvent>(
    db,
    `INSERT INTO events (source, delivery, name, body, urgent) VALUES ($1, $2, $3, $4, EXISTS (
       SELECT FROM subscriptions s JOIN tickets t ON t.id = s.ticket_id WHERE s.thread_id = $5 AND t.outcome IS NULL))
     ON CONFLICT (source, delivery) DO NOTHING RETURNING id, urgent`,
    [source, delivery, name, body, threadId],
  );
  return stored ?? null;
}

export function dueEvents(db: Db, most: number): Promise<DueEvent[]> {
  return rows(
    db,
    `SELECT id, urgent FROM events WHERE settled_at IS NULL AND parked_at IS NULL AND due_at <= now()
     ORDER BY urgent DESC, due_at LIMIT $1`,
    [most],
  );
}
