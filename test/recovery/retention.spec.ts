import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ASK, bash, COMMIT, inOrder, report, results } from '../world/scripts.js';
import { REQUEST, startWorld } from '../world/world.js';

const restart = async (world, name) => (await world.stop(name), world.start(name));

it("removes a Ticket's folders 14 days after its end, and rebuilds them with its unpushed work on a resume", async () => {
  const world = await startWorld();
  const outside = join(world.directory, 'secrets');
  const litter = bash(
    `mkdir -p ~/module/sealed && chmod 500 ~/module && chmod 0 ~/module/sealed && ln -s ${outside} ~/link`,
  );
  await world.works(COMMIT, litter, report('dropped'));
  await world.works(report('dropped'));
  await world.works(ASK);
  await world.sql(
    `UPDATE tickets SET created_at = now() - interval '30 days', ended_at = ended_at - (15.5 - id) * interval '1 day'`,
  );

  await restart(world, 'executor-pool');
  const left = () =>
    ['work', 'homes', 'tickets'].map((folder) =>
      readdirSync(join(world.directory, 'pool-0', folder)).filter((name) => name !== '.probe'),
    );
  await expect.poll(left).toEqual(Array(3).fill(['fix-pagination-2', 'fix-pagination-3']));
  expect(existsSync(join(outside, 'redis-password'))).toBe(true);

  world.scripts.executor = inOrder(bash('git log --format=%s'));
  await world.maintainer.comments(1, '@superagent go on after all.');
  await world.settled();
  expect(results(world).at(-1)).toBe('Change\nStart the project\n[exit status 0]');
});

it('removes the checkpoint of a Ticket whose work was merged, and no other', async () => {
  const world = await startWorld();
  await world.skipToReview();
  await world.works(COMMIT, report('dropped'));
  await world.reviewer.merges(2);
  await world.settled();
  const kept = async () =>
    (await world.sql('SELECT ticket_id FROM checkpoints ORDER BY 1')).map((row) => row.ticket_id);
  expect(await kept()).toEqual([1, 2]);
  await restart(world, 'engine');
  await expect.poll(kept).toEqual([2]);
});

it('removes old text, events and commands, and still knows an old event when it comes again', async () => {
  const world = await startWorld();
  const deliveries = [];
  world.github.webhooks.onDelivered = (delivery) => deliveries.push(delivery);
  await world.works(ASK);
  await world.outsider.opens('@superagent old and private', 'A private title');
  await world.outsider.opens('@superagent recent');
  await world.settled();
  await world.sql(
    `UPDATE triggers SET received_at = now() - CASE WHEN text LIKE '%recent' THEN 89 ELSE 91 END * interval '1 day'`,
  );
  await world.sql(
    `UPDATE events SET settled_at = now() - CASE WHEN position('recent' IN body) > 0 THEN 29 ELSE 31 END * interval '1 day'`,
  );
  await world.sql(
    `INSERT INTO events (source, delivery, name, body, received_at, parked_at) VALUES ('github', 'parked', 'parked', '', '2000-01-01', '2000-01-01')`,
  );
  await world.sql(
    `INSERT INTO commands (key, created_at) SELECT 'old ' || n, now() - interval '8 days' FROM generate_series(1, 2500) n`,
  );
  const kept = await world.sql(`SELECT key FROM commands WHERE key NOT LIKE 'old %' ORDER BY key`);

  await restart(world, 'engine');
  await expect.poll(() => world.sql('SELECT key FROM commands ORDER BY key')).toEqual(kept);
  expect(await world.sql('SELECT name FROM events ORDER BY id')).toEqual([
    { name: 'issues' },
    { name: 'parked' },
  ]);
  for (const delivery of [...deliveries]) await world.github.webhooks.send(delivery);
  await world.settled();

  const triggers = await world.sql('SELECT id, text, detail, reason FROM triggers ORDER BY id');
  expect(triggers.map(({ text }) => text)).toEqual([REQUEST, '', '@superagent recent']);
  expect(triggers[1].detail).toEqual({ erased: true });
  expect(triggers[1].reason).toMatch(/Its text has since been removed\.$/);
  expect(await world.tickets()).toHaveLength(1);
  expect(
    await world.request('POST', `/triggers/${encodeURIComponent(triggers[1].id)}/evaluate`),
  ).toMatchObject({
    status: 409,
    body: { detail: expect.stringMatching(/no longer kept/) },
  });
});
