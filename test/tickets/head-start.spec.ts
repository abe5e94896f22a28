import { expect, it } from 'vitest';
import { rows } from '#store';
import { ASK, bash } from '../world/scripts.js';
import { startWorld } from '../world/world.js';

const TOKEN = 'planted-metrics-token';

it('starts the model on a follow-up while the remote is read, and drops its reply if the read brings news', async () => {
  const world = await startWorld({
    env: { SUPERAGENT_HEAD_START_MS: '600000', SUPERAGENT_METRICS_TOKEN: TOKEN },
  });
  const { repo, scripts, maintainer } = world;
  const counted = async () =>
    (await rows(world.db, `SELECT FROM model_calls WHERE caller = 'executor'`)).length;
  await world.works(ASK);

  scripts.executor = () => ASK;
  await maintainer.comments(1, 'Go on.');
  await world.settled();
  expect(world.chats('executor').map(({ inputs }) => inputs.at(-1))).toEqual([
    expect.any(String),
    expect.stringContaining('Go on.'),
  ]);
  expect(await counted()).toBe(2);
  const metrics = await fetch(`${world.urlOf('executor-pool')}/metrics`, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  expect(await metrics.text()).toMatch(/^superagent_head_starts_total.*used="true".* 1$/m);

  repo.git.commit(
    { ref: 'refs/heads/main', from: 'main', author: 'maintainer', message: 'Add a rule' },
    { 'AGENTS.md': 'Use tabs.' },
  );
  scripts.executor = ({ instructions }) =>
    instructions.includes('Use tabs.') ? ASK : bash('touch stale');
  await maintainer.comments(1, 'Once more.');
  await world.settled();
  const [, , early, real, ...more] = world.chats('executor');
  expect([early, real].map(({ instructions }) => instructions.includes('Use tabs.'))).toEqual([
    false,
    true,
  ]);
  expect(more).toEqual([]);
  expect(JSON.stringify(await rows(world.db, `SELECT entry FROM history`))).not.toContain(
    'touch stale',
  );
  await expect.poll(counted).toBe(4);
});
