import type { DiskShortage, LiveReplica } from '#domain';
import { rows, type Db } from './database.js';

export interface Lease {
  lease: string;
  name: string;
  pool: string | null;
  slots: number;
  sandbox: string;
  enforcement: string;
  model: string;
  shortage: DiskShortage | null;
  /** The replica listens on this Redis channel for as long as it lives. */
  channel: string;
  ms: number;
}

/**
 * Takes a lease on the database's clock. A replica that has just booted evicts any lease under its
 * name. One that lost its lease does not, since another replica with that name may have taken over.
 */
export function takeLease(
  db: Db,
  { lease, name, pool, slots, sandbox, enforcement, model, shortage, channel, ms }: Lease,
  { evict }: { evict: boolean },
): Promise<boolean> {
  return db.transaction(async (tx) => {
    await tx.query(`SELECT pg_advisory_xact_lock(hashtext('superagent.replica.' || $1))`, [name]);
    if (evict)
      await tx.query(
        `UPDATE replicas SET expires_at = now() WHERE name = $1 AND expires_at > now()`,
        [name],
      );
    const taken = await rows(
      tx,
      `INSERT INTO replicas (lease, name, slots, sandbox, pool, enforcement, shortage, model, channel, expires_at, renewed_at, backend_pid)
       SELECT $1, $2, $3, $5, $6, $7, $8, $9, $10, now() + $4 * interval '1 ms', now(), pg_backend_pid()
       WHERE NOT EXISTS (SELECT FROM replicas WHERE name = $2 AND expires_at > now()) RETURNING lease`,
      [lease, name, slots, ms, sandbox, pool, enforcement, shortage, model, channel],
    );
    return taken.length > 0;
  });
}

/** An expired lease is never renewed: its Tickets may already run elsewhere. */
export async function renewLease(
  db: Db,
  { lease, slots, enforcement, shortage, ms }: Lease,
): Promise<boolean> {
  const renewed = await rows(
    db,
    `UPDATE replicas SET slots = $2, enforcement = $4, shortage = $5, expires_at = now() + $3 * interval '1 ms',
       renewed_at = now(), backend_pid = pg_backend_pid()
     WHERE lease = $1 AND expires_at > now() RETURNING lease`,
    [lease, slots, ms, enforcement, shortage],
  );
  return renewed.length > 0;
}

export interface Disconnected {
  lease: string;
  channel: string;
  backendPid: number;
}

/**
 * Lists the live leases whose connection to Postgres has closed. The asking connection must be older
 * than the last renewal, which shows that Postgres has not restarted or failed over since.
 */
export function disconnectedLeases(db: Db): Promise<Disconnected[]> {
  return rows(
    db,
    `SELECT lease, channel, backend_pid AS "backendPid" FROM replicas
     WHERE expires_at > now() AND backend_pid NOT IN (SELECT pid FROM pg_stat_get_activity(NULL))
       AND renewed_at > (SELECT backend_start FROM pg_stat_get_activity(pg_backend_pid()))`,
  );
}

/** Changes nothing if the replica has renewed its lease on another connection meanwhile. */
export async function cutLeaseShort(db: Db, { lease, backendPid }: Disconnected): Promise<void> {
  await rows(
    db,
    `UPDATE replicas SET expires_at = least(expires_at, now()) WHERE lease = $1 AND backend_pid = $2`,
    [lease, backendPid],
  );
}

export async function drainLease(db: Db, lease: string): Promise<void> {
  await db.query(`UPDATE replicas SET draining = true WHERE lease = $1`, [lease]);
}

/** Only a live replica can give up a lease, so this does not count as a crash for its Tickets. */
export async function endLeases(db: Db, leases: string[]): Promise<void> {
  await db.query(
    `UPDATE replicas SET draining = true, expires_at = least(expires_at, now()) WHERE lease = ANY ($1)`,
    [leases],
  );
}

export interface HeldEpoch {
  ticketId: number;
  epoch: number;
  /** No launch is pending, so the Ticket should already have an Executor. */
  launched: boolean;
}

export function epochsOf(db: Db, lease: string): Promise<HeldEpoch[]> {
  return rows(
    db,
    `SELECT id AS "ticketId", epoch, NOT EXISTS (
       SELECT FROM effects WHERE kind = 'launch' AND "group" = t.id::text AND parked_at IS NULL) AS launched
     FROM tickets t WHERE slot = 'held' AND lease = $1`,
    [lease],
  );
}

export function liveReplicas(
  db: Db,
): Promise<
  (LiveReplica & { sandbox: string; enforcement: string | null; model: string | null })[]
> {
  return rows(
    db,
    `SELECT r.name, r.lease, r.pool, r.slots, r.sandbox, r.enforcement, r.model, r.shortage,
            r.enforcement IS NULL AS outdated,
            (SELECT count(*)::integer FROM tickets t WHERE t.slot = 'held' AND t.lease = r.lease) AS held
     FROM replicas r WHERE r.expires_at > now() AND NOT r.draining ORDER BY r.name`,
  );
}
