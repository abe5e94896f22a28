import { expect, it } from 'vitest';
import { report } from '../world/scripts.js';
import { startWorld } from '../world/world.js';

it('runs a pinned repository only in its pool, and says when that has no replica', async () => {
  const world = await startWorld({
    settings: { execution: { repositories: [{ name: 'Demo/Shop', pool: 'payments' }] } },
  });
  world.scripts.executor = () => report('blocked');
  await world.maintainer.opens('@superagent page 2 is empty.');
  await expect.poll(world.unfinished).toEqual(['ticket 1']);
  await world.sql(`UPDATE tickets SET slot_since = slot_since - interval '1 minute'`);
  expect(await world.get('/overview')).toMatchObject({
    problems: [{ message: expect.stringContaining('with SUPERAGENT_POOL=payments') }],
  });

  await world.start('executor-pool', { replica: 'pinned', env: { SUPERAGENT_POOL: 'Payments' } });
  await world.settled();
  expect(await world.sql('SELECT replica, stage FROM tickets')).toEqual([
    { replica: 'pinned', stage: 'blocked' },
  ]);
  expect((await world.get('/overview')).problems).toEqual([]);
});
