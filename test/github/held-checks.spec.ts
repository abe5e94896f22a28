import { expect, it, vi, onTestFinished } from 'vitest';
import { connect, settingsWith, startOutsideAlone } from './outside.js';

/** Makes a pull request that an open Ticket follows. Each `poll` returns only what is new. */
async function startFollowing() {
  const outside = await startOutsideAlone();
  const number = await outside.opensPull('maintainer', 'notes');
  const client = await connect(outside);
  const thread = await client.source.readThread('demo/shop', number);
  const memory = {
    watchedPulls: async () => [{ thread, active: true }],
    trigger: async () => null,
  };
  const offered = new Set();
  const ofKind = (heard, wanted) => heard.filter(({ kind }) => kind === wanted);
  outside.github.webhooks.held = [];
  return {
    ...outside,
    number,
    pulls: client.forge.pulls,
    poll: async (kind, github) =>
      ofKind(await client.poll(settingsWith({ github }), memory, offered), kind),
    hear: async (kind) => ofKind(await client.hear(settingsWith(), memory), kind),
  };
}

const FAILED = [{ detail: { ci: { failures: [{ name: 'test' }] } } }];

it('reports a failure at once when the only other check waits for a person', async () => {
  const { repo, poll, pulls, number } = await startFollowing();
  repo.ci.finish('notes', 'action_required', { name: 'DCO', workflow: 'DCO' });
  repo.ci.finish('notes', 'success', { name: 'lint' });
  expect(await poll('ci')).toEqual([]);
  repo.ci.finish('notes', 'failure');
  expect(await poll('ci')).toMatchObject(FAILED);
  expect((await pulls.readCi(repo.name, number)).checks).toContainEqual(
    expect.objectContaining({ name: 'DCO', state: 'waiting' }),
  );
});

it('reports a failure once a pending check has held it back for ten minutes, with no event', async () => {
  const { repo, poll } = await startFollowing();
  const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
  onTestFinished(() => vi.useRealTimers());
  repo.ci.report('notes', 'pending', { context: 'approval' });
  repo.ci.finish('notes', 'failure');
  pass(9);
  expect(await poll('ci')).toEqual([]);
  pass(1);
  expect(await poll('ci', { pendingCheckSeconds: 900 })).toEqual([]);
  expect(await poll('ci')).toMatchObject(FAILED);
});

it('reports each removal from the merge queue once, by webhook and by polling, unless it merged', async () => {
  const { github, repo, number, poll, hear, maintainer } = await startFollowing();
  github.dequeue(repo, number);
  const [delivered] = await hear('dequeued');
  expect(delivered).toMatchObject({
    text: expect.stringMatching(/merge queue.*CI_FAILURE/),
    detail: { head: repo.git.resolve('notes') },
  });
  expect(await poll('dequeued')).toMatchObject([{ id: delivered.id }]);

  github.dequeue(repo, number);
  const [again] = await hear('dequeued');
  expect(again.id).not.toBe(delivered.id);
  expect(await poll('dequeued')).toMatchObject([{ id: again.id }]);

  await maintainer.merges(number);
  github.dequeue(repo, number, { reason: 'MERGE' });
  expect([await hear('dequeued'), await poll('dequeued')]).toEqual([[], []]);
});
