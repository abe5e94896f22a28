import { expect, it, onTestFinished, vi } from 'vitest';
import { SETTINGS, withRepository } from '#platforms';
import { Memberships } from './memberships.js';

const THREAD = { source: 'github', kind: 'issue', repository: 'demo/shop', number: 1 };
const SAVED = {
  sources: withRepository(SETTINGS.sources.parse({}), 'demo/shop'),
  policy: SETTINGS.policy.parse({}),
};

it('limits how long a trial waits for a platform, and not how long it takes', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const isListed = ({ name }) => (name === 'slow' ? new Promise(() => undefined) : true);
  const memberships = new Memberships({ source: () => ({ isListed }) }, [SAVED, SAVED]);
  const lookUp = (name) => memberships.of({ id: name, name, kind: 'human' }, THREAD);

  await vi.advanceTimersByTimeAsync(60_000);
  expect(await lookUp('quick')).toMatchObject([{ listed: true }, { listed: true }]);

  const slow = lookUp('slow');
  await vi.advanceTimersByTimeAsync(15_000);
  for (const found of [await slow, await lookUp('later')])
    expect(found.reason).toContain('not looked up');
});
