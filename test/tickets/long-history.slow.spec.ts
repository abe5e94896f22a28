import { expect, it } from 'vitest';
import { call } from '#simulators';
import { inOrder, report } from '../world/scripts.js';
import { REQUEST, startWorld } from '../world/world.js';

it('takes 500 steps inside a context of 32,000 tokens, still knows its Mandate, and wakes from its last summary', async () => {
  const world = await startWorld({
    settings: { execution: { model: { contextTokens: 32_000 }, repeatedCalls: 1000 } },
  });
  const step = { text: 'Still looking. '.repeat(40), ...call('job', { action: 'list' }) };
  world.scripts.executor = inOrder(...Array(499).fill(step), report('ready'));
  await world.maintainer.opens(REQUEST);
  await expect
    .poll(world.ticket, { timeout: 110_000, interval: 500 })
    .toMatchObject({ outcome: 'completed' });

  const chats = world.chats('executor');
  expect([chats.length, world.chats('summariser').length > 3]).toEqual([500, true]);
  expect(Math.max(...world.chats().map(({ tokens }) => tokens))).toBeLessThan(32_000);
  expect(chats.filter(({ inputs }) => !/Your Mandate[^]*each page/.test(inputs[0]))).toEqual([]);

  // A wake-up would fail on these entries if it read them.
  await world.sql(
    `UPDATE history SET format = 99 WHERE session_id = 'worker-1' AND role = 'result' AND number < 100`,
  );
  world.scripts.executor = inOrder(report('ready'));
  await world.maintainer.comments(1, '@superagent once more, please.');
  await world.settled();
  const { inputs } = world.chats('executor')[500];
  expect(inputs[0]).toBe(chats.at(-1).inputs[0]);
  expect(inputs.join()).toMatch(/<summary>[^]*once more, please/);
  expect(await world.ticket()).toMatchObject({ outcome: 'completed' });
}, 120_000);
