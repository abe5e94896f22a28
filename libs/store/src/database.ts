import { createHash } from 'node:crypto';
import type { PoolClient, QueryConfig } from 'pg';
import { DataSource, QueryRunnerAlreadyReleasedError, type EntityManager } from 'typeorm';
import { adviceOnCertificate, messageOf, SetupError } from '#contracts';
import { MIGRATIONS } from './migrations/index.js';
import { DRIVER, StoreOutage } from './outages.js';
import { TABLES } from './tables.js';

/** This is either the pool or one transaction's connection. */
export type Db = EntityManager;

export async function openDatabase(url: string): Promise<DataSource> {
  const database = new DataSource({
    type: 'postgres',
    driver: DRIVER,
    url,
    entities: Object.values(TABLES),
    migrations: MIGRATIONS,
    installExtensions: false,
    poolSize: 10,
    connectTimeoutMS: 10_000,
    // Otherwise a query to a server that has vanished, as in a failover, waits for ever.
    extra: {
      // A transaction's statements that are sent together run in order, with no round trip between.
      pipeline: true,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      // This is long, so that connections keep their prepared statements and a request after a
      // quiet period need not reconnect.
      idleTimeoutMillis: 600_000,
    },
    // An idle connection that breaks is replaced; the next query reports an outage if there is one.
    poolErrorHandler: () => undefined,
  });
  try {
    return await database.initialize();
  } catch (error) {
    throw new SetupError(
      `Cannot open the database at DATABASE_URL (${messageOf(error)}). ${adviceOn(error instanceof StoreOutage ? error.cause : error)}`,
    );
  }
}

function adviceOn(error: unknown): string {
  if (error instanceof Error && 'syscall' in error && error.syscall === 'open')
    return 'A certificate or key that the URL names cannot be read. In a container, mount it.';
  // The driver gives this error no code.
  if (messageOf(error) === 'The server does not support SSL connections')
    return 'The server does not offer TLS. Turn that on there, or take sslmode out of the URL.';
  return (
    adviceOnCertificate(
      error,
      "add sslrootcert=/path/to/ca.pem to the URL, or set NODE_EXTRA_CA_CERTS. Unlike psql's, this sslmode=require checks the certificate, and sslmode=no-verify does not",
    ) ?? 'Check the URL, and that Postgres is running.'
  );
}

const statementNames = new Map<string, string>();

/**
 * Runs plain SQL and returns its rows, in the same shape for every kind of statement. Each
 * connection prepares the statement once, so it must be one of a few fixed texts. It must also name
 * its columns, because a prepared `*` fails after a migration adds one.
 */
export function rows<Row>(db: Db, sql: string, parameters: unknown[] = []): Promise<Row[]> {
  const name = statementNames.get(sql) ?? createHash('sha1').update(sql).digest('base64url');
  statementNames.set(sql, name);
  return run(db, { name, text: sql, values: parameters });
}

/**
 * Runs SQL without preparing it. Use this for generated SQL, or when the best plan depends on the
 * parameters.
 */
export function adHocRows<Row>(db: Db, sql: string, parameters: unknown[] = []): Promise<Row[]> {
  return run(db, { text: sql, values: parameters });
}

async function run<Row>(db: Db, query: QueryConfig): Promise<Row[]> {
  const runner = db.queryRunner ?? db.dataSource.createQueryRunner();
  if (runner.isReleased) throw new QueryRunnerAlreadyReleasedError();
  try {
    const client = (await runner.connect()) as PoolClient;
    return (await client.query(query)).rows as Row[];
  } finally {
    if (!db.queryRunner) await runner.release();
  }
}

/** Runs a statement that always returns exactly one row. */
export async function row<Row>(db: Db, sql: string, parameters: unknown[] = []): Promise<Row> {
  const [only] = await rows<Row>(db, sql, parameters);
  if (!only) throw new Error(`No row came from: ${sql}`);
  return only;
}

/** Postgres gave up on the transaction to resolve a conflict, and running it again is safe. */
export function isDeadlock(error: unknown): boolean {
  return ['40001', '40P01'].includes(codeOf(error));
}

/** A statement waited for a lock for longer than its `lock_timeout`. */
export function isLockTimeout(error: unknown): boolean {
  return codeOf(error) === '55P03';
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
