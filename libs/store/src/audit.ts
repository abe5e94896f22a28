import { rows, type Db } from './database.js';

export async function writeAudit(
  db: Db,
  actor: string,
  action: string,
  subjects: string[],
): Promise<void> {
  await rows(db, `INSERT INTO audit (actor, action, subjects) VALUES ($1, $2, $3)`, [
    actor,
    action,
    subjects,
  ]);
}
