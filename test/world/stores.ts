import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';
import { setUpStore, startRedis, StateDirectory } from '#cli';
import { openDatabase, adHocRows } from '#store';

export async function emptyDatabase() {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const server = new pg.Client(inject('postgresUrl'));
  await server.connect();
  await server.query(`CREATE DATABASE ${name}`);
  await server.end();
  return new URL(name, inject('postgresUrl')).href;
}

/** A migrated database and a Redis server for one test. Whatever is started later stops before them. */
export async function startStores(repositories = []) {
  const state = await StateDirectory.temporary();
  onTestFinished(() => state.release());
  const databaseUrl = await emptyDatabase();
  // A test that wants polling asks for it, so that no other can lean on it.
  await setUpStore(databaseUrl, repositories, { pollSeconds: 86_400, writeIntervalSeconds: 0 });
  const database = await openDatabase(databaseUrl);
  onTestFinished(() => database.destroy());
  let redis = await startRedis(state);
  onTestFinished(() => redis.stop());

  return {
    directory: state.path,
    databaseUrl,
    redisUrl: redis.url,
    db: database.manager,
    sql: (text, ...parameters) => adHocRows(database.manager, text, parameters),
    stopRedis: () => redis.stop(),
    async startRedis() {
      redis = await startRedis(state, Number(new URL(redis.url).port));
    },
    async wipeRedis() {
      const client = new Redis(redis.url);
      await client.flushall();
      client.disconnect();
    },
  };
}
