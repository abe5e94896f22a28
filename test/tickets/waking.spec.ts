import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { bash, inOrder, report, results } from '../world/scripts.js';
import { startWorld } from '../world/world.js';

it('wakes an Executor without waiting for GitHub, yet fetches before its first command', async () => {
  const world = await startWorld({ settings: { execution: { foregroundSeconds: 60 } } });
  const wake = async () => {
    world.scripts.executor = inOrder(bash('git log -1 --format=%s origin/main'), report('waiting'));
    await world.maintainer.comments(1, 'Go on.');
    await world.settled();
    const { instructions } = world.chats('executor').at(-1);
    return [results(world).at(-1).split('\n')[0], instructions.includes('Use tabs.')];
  };
  await world.works(report('waiting'));
  world.repo.git.commit(
    { ref: 'refs/heads/main', from: 'main', author: 'maintainer', message: 'Prefer tabs' },
    { 'AGENTS.md': 'Use tabs.\n' },
  );
  expect(await wake()).toEqual(['Prefer tabs', false]);

  world.github.faults.add('git', { status: 502, times: Infinity });
  expect(await wake()).toEqual(['Prefer tabs', true]);
  expect(world.chats('executor').at(-1).news).toContain('could not fetch');
  world.github.faults.clear();
  expect(await wake()).toEqual(['Prefer tabs', true]);

  rmSync(join(world.directory, 'pool-0/work/fix-pagination-1'), { recursive: true });
  expect(await wake()).toEqual(['Prefer tabs', true]);
});
