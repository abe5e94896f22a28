import { expect, it } from 'vitest';
import { AdminClient, Follower } from '#cli';
import { REQUEST, startWorld, TOKEN } from '../world/world.js';

it('stops a Ticket that nobody follows, which a spent budget would hold for ever', async () => {
  const world = await startWorld({
    settings: { execution: { budgets: { monthly: { tokens: 1 } } } },
  });
  await world.maintainer.opens(REQUEST);
  await expect.poll(world.unfinished).toContain('ticket 1');

  const { signal } = new AbortController();
  const admin = new AdminClient(world.urlOf('engine'), TOKEN);
  await new Follower(world.db, admin, { say() {} }, signal, false).stopAll(signal);

  expect(await world.ticket()).toMatchObject({ outcome: 'stopped' });
  expect(world.chats('executor')).toEqual([]);
});
