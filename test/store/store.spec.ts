import { expect, it, onTestFinished } from 'vitest';
import {
  byIds,
  migrate,
  openDatabase,
  openSession,
  readHistory,
  readSettings,
  TABLES,
} from '#store';
import { emptyDatabase, startStores } from '../world/stores.js';

it('applies each migration once when several processes migrate at the same moment', async () => {
  const url = await emptyDatabase();
  const databases = await Promise.all([url, url, url].map(openDatabase));
  onTestFinished(() => Promise.all(databases.map((database) => database.destroy())));
  const applied = await Promise.all(databases.map(migrate));
  expect(applied.flat().sort()).toEqual(
    databases[0].migrations.map(({ constructor }) => constructor.name).sort(),
  );
});

it('lets a running service finish a transaction that a migration would deadlock with', async () => {
  const { db, sql } = await startStores();
  const up = (runner) =>
    runner.query('ALTER TABLE tickets ADD a text; ALTER TABLE effects ADD a text');
  db.dataSource.migrations.push({ name: 'Later9999999999999', up });
  let migrating;
  await db.transaction(async (service) => {
    await service.query('DELETE FROM effects');
    migrating = migrate(db.dataSource);
    await expect
      .poll(() => sql(`SELECT FROM pg_locks WHERE relation = 'effects'::regclass AND NOT granted`))
      .not.toEqual([]);
    await service.query('SELECT FROM tickets');
  });
  expect(await migrating).toEqual(['Later9999999999999']);
});

it('looks up a batch by its index in a table that has grown since the first lookups', async () => {
  const { db } = await startStores();
  await db.transaction(async (tx) => {
    const ids = Array.from({ length: 10 }, (_, index) => String(index + 1));
    const scans = () =>
      tx.query(`SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'events'`);
    await tx.query('ANALYZE events');
    for (let lookups = 0; lookups < 10; lookups += 1) await byIds(tx, TABLES.event, ids);
    await tx.query(
      `INSERT INTO events (source, delivery, name, body, urgent)
       SELECT 'github', n, 'issues', repeat('x', 500)::bytea, false FROM generate_series(1, 5000) n`,
    );
    const before = await scans();
    expect(await byIds(tx, TABLES.event, ids)).toHaveLength(10);
    expect(await scans()).toEqual(before);
  });
});

it('maps every column that the migrations made, with its type', async () => {
  const { db, sql } = await startStores();
  for (const table of Object.values(TABLES)) {
    const { tableName, columns } = db.dataSource.getMetadata(table);
    const made = await sql(
      // Only plain SQL writes and reads when a Thread was first seen, and a Trigger's later text.
      `SELECT attname AS name, atttypid::regtype::text AS type FROM pg_attribute
       WHERE attrelid = $1::regclass AND attnum > 0 AND attname NOT IN ('first_seen_at', 'edited_at', 'edited_text')`,
      tableName,
    );
    const mapped = columns.map(
      ({ databaseName, type, isArray }) =>
        `${databaseName} ${type.replace('timestamptz', 'timestamp with time zone')}${isArray ? '[]' : ''}`,
    );
    expect(mapped.sort()).toEqual(made.map(({ name, type }) => `${name} ${type}`).sort());
  }
});

// These rows are what users have stored. Add to them; never change them.
const FORMAT_1 = [
  '{"role":"input","weight":"mandate","text":"Fix it","images":[{"mediaType":"image/gif","base64":"R0lG"}]}',
  '{"role":"model","model":"deepseek-flash","parts":[{"type":"thinking","text":"Hm","signature":"reasoning_content"},{"type":"text","text":"Looking"},{"type":"call","id":"c1","tool":"bash","arguments":{"command":"ls"}}],"usage":{"inputTokens":9,"cachedTokens":4,"outputTokens":2,"cost":0.1}}',
  '{"role":"result","callId":"c1","tool":"bash","text":"a\\u0000b","failed":false}',
  '{"role":"summary","text":"So far","from":2,"kept":[1],"usage":{"inputTokens":1,"cachedTokens":0,"outputTokens":1,"cost":0}}',
];

it('opens a history of format 1 whole, and refuses one of a newer format rather than misread it', async () => {
  const { db, sql } = await startStores();
  await openSession(db, 'worker-1', { name: 'deepseek-flash' });
  await sql(
    `INSERT INTO history (session_id, number, format, role, entry) SELECT 'worker-1', n, 1, '', e FROM unnest($1::text[]) WITH ORDINALITY AS given (e, n)`,
    FORMAT_1,
  );
  expect((await readHistory(db, 'worker-1')).map(({ entry }) => entry)).toEqual(
    FORMAT_1.map((entry) => JSON.parse(entry)),
  );

  await sql('UPDATE history SET format = 99 WHERE number = 4');
  await expect(readHistory(db, 'worker-1')).rejects.toThrow('written by a newer release');
});

it('reads settings that a newer release added keys to', async () => {
  const { db, sql } = await startStores();
  await sql(
    `INSERT INTO settings VALUES ('execution', 1, '{"slotsPerReplica": 9, "future": true}', 'test'), ('future', 1, '{}', 'test')`,
  );
  expect((await readSettings(db)).execution).toMatchObject({ slotsPerReplica: 9, maxSlots: null });
});
