import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import { JOB_VERSION, Outage, Secrets } from '#contracts';
import { EffectWorkers, Later } from '#effects';
import { CommandClient, Queues } from '#queues';
import { createLogger } from '#service';
import { putEffect } from '#store';
import { startWorld, SWEEPING } from '../world/world.js';

/** Starts two real engines, and workers whose action the test supplies. */
async function setUp(action, { claimMs = 15_000 } = {}) {
  const world = await startWorld({ services: ['engine', 'engine'], env: SWEEPING });
  const log = createLogger('test', 'silent');
  const connect = async () => {
    const queues = await Queues.open(world.redisUrl, log);
    onTestFinished(() => queues.close());
    return { queues, commands: await CommandClient.open(queues, 'test', new Secrets()) };
  };
  for (const clients of [await connect(), await connect()]) {
    const workers = new EffectWorkers({ db: world.db, log, claimMs, ...clients });
    workers.consume('notice', { concurrency: 8 }, action);
    onTestFinished(() => workers.close());
  }
  const put = (group, key, text = key) =>
    putEffect(world.db, {
      kind: 'notice',
      key,
      group,
      replica: null,
      payload: { threadId: group, text },
    });
  return { ...world, ...(await connect()), put };
}

it('runs each Effect once and in its order, with two engines, while Redis is wiped and restarted', async () => {
  const ran = [];
  const busy = new Set();
  const overlaps = [];
  const world = await setUp(async ({ effect }) => {
    if (busy.has(effect.group)) overlaps.push(effect.key);
    busy.add(effect.group);
    const count = ran.push(effect.key);
    if (count === 60) await world.stopRedis().then(world.startRedis);
    else if (count % 17 === 0 && count < 50) await world.wipeRedis();
    busy.delete(effect.group);
    return {};
  });
  const groups = ['a', 'b', 'c', 'd', 'e'];
  const keysOf = (group) => Array.from({ length: 20 }, (_, index) => `${group}${index}`);
  await Promise.all(
    groups.map(async (group) => {
      for (const key of keysOf(group)) await world.put(group, key);
    }),
  );
  await world.settled();

  expect(overlaps).toEqual([]);
  for (const group of groups)
    expect(ran.filter((key) => key.startsWith(group))).toEqual(keysOf(group));
});

it('does not run a job beside its duplicate after a wipe, even when it outlasts its first claim', async () => {
  const held = Promise.withResolvers();
  let runs = 0;
  const world = await setUp(
    ({ effect }) => (effect.key === 'slow' ? ((runs += 1), held.promise) : Promise.resolve({})),
    { claimMs: 3000 },
  );
  await world.put('a', 'slow');
  await expect.poll(() => runs).toBe(1);
  const [{ id, first }] = await world.sql('SELECT id, claim_expires_at AS first FROM effects');
  await world.wipeRedis();
  await expect
    .poll(async () => {
      world.queues.addEffect({
        id,
        kind: 'notice',
        replica: null,
        generation: 1,
        turn: 0,
        dueInMs: 0,
      });
      return world.sql('SELECT FROM effects WHERE now() > $1', first);
    })
    .toHaveLength(1);

  held.resolve({});
  await world.settled();
  expect(runs).toBe(1);
});

it('holds up only its own group while an Effect fails, then parks it and moves on', async () => {
  const ran = [];
  let broken = true;
  const world = await setUp(async ({ effect: { key } }) => {
    ran.push(key);
    if (key === 'first' && broken) throw new Error('It is broken.');
    return {};
  });
  await world.db.transaction(async (db) => {
    for (const [group, key] of [
      ['a', 'first'],
      ['a', 'second'],
      ['b', 'other'],
    ]) {
      await putEffect(db, { kind: 'notice', key, group, replica: null, payload: {} });
    }
  });
  await world.settled();
  expect(ran.filter((key) => key !== 'other')).toEqual([
    'first',
    'first',
    'first',
    'first',
    'first',
    'second',
  ]);
  expect(ran.indexOf('other')).toBeLessThan(ran.lastIndexOf('first'));

  const { items } = await world.get('/parked');
  expect(items).toMatchObject([{ kind: 'notice', subject: 'first', error: 'It is broken.' }]);
  broken = false;
  await world.request('POST', `/parked/${items[0].id}/retry`);
  await world.settled();
  expect([ran.at(-1), (await world.get('/parked')).total]).toEqual(['first', 0]);
});

it('parks nothing for an outage, and counts no try for Later', async () => {
  const seen = [];
  const world = await setUp(async ({ effect: { failures, faults } }) => {
    const runs = seen.push({ failures, faults });
    if (runs <= 7) return new Later(1);
    if (runs <= 14) throw new Outage('It is down.');
    return {};
  });
  await world.put('a', 'patient');
  await world.settled();
  expect([seen.length, seen[7], seen[14]]).toEqual([
    15,
    { failures: 0, faults: 0 },
    { failures: 7, faults: 0 },
  ]);
});

it.each([
  ['succeeds', () => ({})],
  ['fails', () => Promise.reject(new Error('Too late.'))],
  ['asks for Later', () => new Later(1)],
])(
  'runs the new generation of an Effect that is updated while an old run %s',
  async (_name, end) => {
    const seen = [];
    const world = await setUp(async ({ effect: { generation, failures, payload } }) => {
      if (seen.push(`${generation} ${payload.text} ${failures}`) > 1) return {};
      await world.put('a', 'key', 'new');
      return end();
    });
    await world.put('a', 'key', 'old');
    await world.settled();
    expect(seen).toEqual(['1 old 0', '2 new 0']);
  },
);

it('repeats a command until an engine answers, and acts once on its key', async () => {
  const world = await setUp(async () => ({}));
  await world.stop('engine');
  await world.stop('engine');
  const claim = randomUUID();
  const [{ id }] = await world.sql(
    `INSERT INTO effects (kind, key, "group", payload, claim, claim_expires_at) VALUES ('relay', 'k', 'g', '{}', $1, now() + '1 h') RETURNING id`,
    claim,
  );
  const body = { effectId: id, generation: 1, claim, failure: { error: 'Once.', outage: false } };
  const send = (key) =>
    world.commands.send('effect.failed', body, { key, signal: AbortSignal.timeout(30_000) });

  const first = send('same');
  await expect.poll(() => world.queues.named('commands').getWaitingCount()).toBe(1);
  await world.wipeRedis();
  await Promise.all([world.start('engine'), world.start('engine')]);

  expect(await Promise.all([first, send('same')])).toEqual([
    { ok: true, retryInMs: 20 },
    { ok: true, retryInMs: 20 },
  ]);
  expect(await send('same')).toEqual({ ok: true, retryInMs: 20 });
  expect(await send('another')).toEqual({ ok: false, reason: 'The claim is gone.' });
  expect(await world.sql('SELECT failures FROM effects')).toEqual([{ failures: 1 }]);
});

it('keeps a job of an unknown version for a release that knows it', async () => {
  const world = await setUp(async () => ({}));
  const connection = new Redis(world.redisUrl);
  onTestFinished(() => connection.disconnect());
  for (const name of ['triggers', 'commands', 'notice']) {
    const queue = new Queue(name, { connection });
    const { id } = await queue.add('future', { version: JOB_VERSION + 1 });
    await expect.poll(() => queue.getJobState(id)).toBe('delayed');
    expect((await queue.getJob(id)).attemptsMade).toBe(0);
  }
});
