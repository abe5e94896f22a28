import { row, rows, type Db } from './database.js';

/** A Ticket's directory as it last stood, so that any replica can carry on. */
export interface Checkpoint {
  epoch: number;
  /** The commit that holds the working tree. Its parent is what was checked out. */
  snapshot: string;
  createdAt: Date;
}

export interface NewCheckpoint {
  ticketId: number;
  epoch: number;
  snapshot: string;
  bundle: Buffer;
}

/** Stores nothing under an epoch that was revoked. */
export async function saveCheckpoint(
  db: Db,
  { ticketId, epoch, snapshot, bundle }: NewCheckpoint,
): Promise<void> {
  await db.query(
    `INSERT INTO checkpoints (ticket_id, epoch, snapshot, bundle)
     SELECT id, epoch, $3, $4 FROM tickets WHERE id = $1 AND epoch = $2 AND slot = 'held' FOR SHARE
     ON CONFLICT (ticket_id) DO UPDATE SET epoch = $2, snapshot = $3, bundle = $4, created_at = now()`,
    [ticketId, epoch, snapshot, bundle],
  );
}

export async function findCheckpoint(db: Db, ticketId: number): Promise<Checkpoint | null> {
  const [found] = await rows<Checkpoint>(
    db,
    `SELECT epoch, snapshot, created_at AS "createdAt" FROM checkpoints WHERE ticket_id = $1`,
    [ticketId],
  );
  return found ?? null;
}

export async function checkpointBundle(db: Db, ticketId: number): Promise<Buffer> {
  return (
    await row<{ bundle: Buffer }>(db, `SELECT bundle FROM checkpoints WHERE ticket_id = $1`, [
      ticketId,
    ])
  ).bundle;
}
