import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { Cluster } from '../chaos/cluster/cluster.ts';
import { addReplica, burst, killMidEdit, restore, stopMidEdit } from './drills.ts';
import { startStage } from './stage.ts';

vi.setConfig({ testTimeout: 240_000, hookTimeout: 240_000 });

const TOLD = ['I will fix the pagination of the catalogue.', 'Ready for review'];

const cluster = new Cluster();
let stage;
beforeAll(async () => void (stage = await startStage(cluster, { SUPERAGENT_LEASE_MS: '5000' })));
afterAll(() => cluster.stop());

it('carries on from its history and last checkpoint on another replica after a SIGKILL in the middle of an edit', async () => {
  expect(await killMidEdit(stage)).toMatchObject({
    moved: true,
    remembers: ['[exit status 0]', expect.stringMatching(/outcome is unknown|still running/)],
    note: expect.stringMatching(/checkpoint is \d+ seconds old/),
    draft: 'draft\n',
    pulls: 1,
    said: TOLD,
  });
});

it('lets an edit finish on SIGTERM, and carries on with all of it on another replica', async () => {
  expect(await stopMidEdit(stage)).toMatchObject({
    moved: true,
    draft: 'one two\n',
    pulls: 1,
    said: TOLD,
  });
});

it('starts a waiting Ticket on a replica that is added, with no other change', async () => {
  expect(await addReplica(stage)).toMatchObject({ before: 'queued', onNewReplica: true });
});

it('answers and settles a burst of events, and takes a follow-up in the middle ahead of it', async () => {
  const { answered, triggers, ahead, overtaken } = await burst(stage, {
    events: 1000,
    atOnce: 25,
    behind: true,
  });
  expect({ answered, triggers }).toEqual({ answered: 1000, triggers: 1000 });
  expect(overtaken).toBeGreaterThan(ahead / 2);
});

it('carries open Tickets on from a dump, with an empty Redis and empty disks', async () => {
  expect(await restore(stage)).toMatchObject({
    draft: 'draft\n',
    pulls: 1,
    said: TOLD,
    saidInReview: [...TOLD, 'Noted meanwhile.'],
  });
});

it('ends the lease of a killed replica at once, and not that of one that is frozen through a restart of Postgres', async () => {
  const [frozen, killed] = cluster.all('executor-pool');
  const isLive = async ({ name }) =>
    (await cluster.sql('SELECT FROM replicas WHERE name = $1 AND expires_at > now()', name))
      .length > 0;
  const stop = (replica) => replica.child.kill('SIGSTOP');
  [frozen, killed].forEach(stop);
  await cluster.sql(
    `UPDATE replicas SET expires_at = now() + interval '1 hour' WHERE expires_at > now()`,
  );
  // This one loses its connections to Postgres too, but Redis still has it.
  await cluster.sql(
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1',
    frozen.name,
  );
  await killed.end('SIGKILL', { restart: false });
  await expect.poll(() => isLive(killed)).toBe(false);
  expect(await isLive(frozen)).toBe(true);

  // Now neither store has it, but both have lost all their other connections too.
  await Promise.all(['postgres', 'redis'].map((store) => cluster.stores.interrupt(store, 0)));
  await cluster.sql(
    `INSERT INTO replicas (lease, name, slots, sandbox, expires_at) VALUES (gen_random_uuid(), 'old', 0, 'none', '2000-01-01')`,
  );
  await expect.poll(() => cluster.sql(`SELECT FROM replicas WHERE name = 'old'`)).toEqual([]);
  expect(await isLive(frozen)).toBe(true);
  await Promise.all([frozen.end('SIGKILL'), killed.start()]);
  await frozen.ready();
});

it('takes the locks from an engine that is frozen in a transaction, and that engine carries on when it wakes', async () => {
  const LOCK = `SELECT pg_advisory_xact_lock(hashtext('superagent.slots'))`;
  const locks = (granted) =>
    cluster.sql(`SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted = $1`, granted);
  const [{ child: engine }] = cluster.all('engine');
  await cluster.stores.database.transaction(async (tx) => {
    await tx.query(LOCK);
    await expect.poll(() => locks(false)).toHaveLength(1);
    engine.kill('SIGSTOP');
  });
  await expect.poll(() => locks(true)).toHaveLength(1);
  await expect.poll(() => locks(true)).toEqual([]);
  engine.kill('SIGCONT');
  await (await stage.request()).inReview();
  expect(cluster.all('engine')[0].crashes).toEqual([]);
});
