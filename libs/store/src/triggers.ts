import { In } from 'typeorm';
import type { Trigger } from '#domain';
import type { Db } from './database.js';
import { TABLES } from './tables.js';

/** In the order of `ids`. */
export async function triggersById(db: Db, ids: string[]): Promise<Trigger[]> {
  const found = await db.findBy(TABLES.trigger, { id: In(ids) });
  return ids.flatMap((id) => found.find((trigger) => trigger.id === id) ?? []);
}

/** Admitted by the Gate, with no Decision yet. */
export function waitingTriggers(db: Db, threadId: string): Promise<Trigger[]> {
  return db.find(TABLES.trigger, {
    where: { threadId, strength: 'explicit', disposition: In(['pending', 'parked']) },
    order: { occurredAt: 'ASC', receivedAt: 'ASC' },
  });
}
