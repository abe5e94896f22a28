import { setTimeout as sleep } from 'node:timers/promises';
import { MigrationExecutor, type DataSource } from 'typeorm';
import { SetupError } from '#contracts';
import { isLockTimeout, type Db } from './database.js';

/**
 * The previous release keeps running, and its queries queue behind a migration that waits for a
 * table. So a migration gives way, and sooner than the second after which Postgres would end a
 * deadlock by failing one of those queries.
 */
const LOCK_TIMEOUT_MS = 250;
const PAUSE_MS = 250;
const PATIENCE_MINUTES = 10;

/**
 * Applies the pending migrations and returns their names. Each has its own transaction, so that it
 * locks only its own tables. Several processes can safely run this at once.
 */
export async function migrate(database: DataSource): Promise<string[]> {
  const applied: string[] = [];
  for (;;) {
    const name = await whenTablesAreFree(() => database.transaction(applyNext));
    if (name === null) return applied;
    applied.push(name);
  }
}

async function applyNext(db: Db): Promise<string | null> {
  await db.query(`SELECT pg_advisory_xact_lock(hashtext('superagent.migrate'))`);
  await db.query(`SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}`);
  const executor = new MigrationExecutor(db.dataSource, db.queryRunner);
  const [next] = await executor.getPendingMigrations();
  return next ? (await executor.executeMigration(next)).name : null;
}

async function whenTablesAreFree<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MINUTES * 60_000;
  while (Date.now() < deadline) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLockTimeout(error)) throw error;
      await sleep(PAUSE_MS);
    }
  }
  throw new SetupError(
    `A migration has waited ${PATIENCE_MINUTES} minutes for a table that is in use, perhaps by a backup. Run it again when that has ended.`,
  );
}

export async function requireMigrated(database: DataSource): Promise<void> {
  const pending = await new MigrationExecutor(database).getPendingMigrations();
  if (pending.length > 0) {
    throw new SetupError(
      'The database at DATABASE_URL lacks migrations. Run `superagent migrate` first.',
    );
  }
}
