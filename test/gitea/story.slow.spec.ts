import { expect, it } from 'vitest';
import { setUpStore } from '#cli';
import { BASKET, call, demoScript } from '#simulators';
import { superagent } from '../world/processes.js';
import { ASK, COMMIT, inOrder, PUSH, report, STRAIGHT_TO_REVIEW } from '../world/scripts.js';
import { ACKNOWLEDGEMENT, REQUEST, startWorld } from '../world/world.js';
import { useGitea } from './site.js';

const newRepository = useGitea();

/** Starts the services on a Gitea repository. GitHub is off unless `withGitHub` is set. */
async function startOn(gitea, { by = 'webhook', withGitHub = false } = {}) {
  const world = await startWorld({
    services: [],
    repositories: withGitHub ? ['demo/shop'] : [],
    env: { ...gitea.env, ...(!withGitHub && { GITHUB_TOKEN: '' }), SUPERAGENT_SWEEP_MS: '200' },
    settings: { execution: { foregroundSeconds: 60 } },
  });
  await setUpStore(world.databaseUrl, [gitea.repository], {
    pollSeconds: by === 'webhook' ? 86_400 : 0.5,
  });
  for (const name of ['engine', 'outbox', 'executor-pool', 'ingest']) await world.start(name);
  if (by === 'webhook') {
    Object.assign(gitea.front.webhooks, {
      held: null,
      target: { url: `${world.urlOf('ingest')}/webhooks/gitea` },
    });
    await gitea.addWebhook();
  }
  world.until = async (expected, id = 1) => {
    await expect
      .poll(async () => (await world.sql('SELECT * FROM tickets WHERE id = $1', id))[0])
      .toMatchObject(expected);
    await world.settled();
  };
  return world;
}

it.each(['webhook', 'polling'])(
  'takes a mention through review to the merge by %s, in two comments',
  async (by) => {
    const gitea = await newRepository({ isPrivate: true });
    const world = await startOn(gitea, { by });
    world.scripts.executor = demoScript;
    await gitea.maintainer.opens(REQUEST);
    await world.until({ stage: 'review' });
    const opened = await gitea.admin.call('GET', 'pulls/2');
    expect(opened.requested_reviewers.map(({ login }) => login)).toEqual(['maintainer']);
    const { tools, instructions } = world.chats('executor')[0];
    expect([tools.includes('pull_request'), tools.includes('rerun_ci')]).toEqual([true, false]);
    expect(instructions).toContain('There is no `rerun_ci` here');

    await gitea.reviewer.reviews(2, { event: 'APPROVE' });
    await gitea.reviewer.merges(2, { method: 'squash', deleteBranch: true });
    await world.until({ outcome: 'merged' });
    await expect
      .poll(() => world.sql(`SELECT FROM triggers WHERE kind = 'closed'`))
      .toHaveLength(2);
    await world.settled();
    expect([await gitea.agentComments(1), await gitea.agentComments(2)]).toEqual([
      [ACKNOWLEDGEMENT, expect.stringContaining(`Ready for review: ${opened.html_url}`)],
      [],
    ]);
    const events = await world.sql(`SELECT DISTINCT name LIKE 'polled %' AS polled FROM events`);
    expect(events).toEqual([{ polled: by === 'polling' }]);
  },
);

it('fixes a failed status with nobody involved', async () => {
  const gitea = await newRepository();
  const world = await startOn(gitea);
  world.scripts.executor = inOrder(...STRAIGHT_TO_REVIEW);
  await gitea.maintainer.opens(REQUEST);
  await world.until({ stage: 'review' });
  const headOf = async () => (await gitea.admin.call('GET', 'pulls/2')).head.sha;
  const failing = await headOf();
  world.scripts.executor = inOrder(COMMIT, PUSH, report('ready'));
  await gitea.maintainer.setsStatus(failing, 'failure', 'unit tests');
  await world.until({ stage: 'review', epoch: 2 });
  expect(await headOf()).not.toBe(failing);
  expect(
    world
      .chats('executor')
      .map(({ news }) => news)
      .join(),
  ).toMatch(/unit tests[^]*It is failure/);
  expect(await gitea.agentComments(1)).toHaveLength(2);
});

it('follows its pull request to a renamed branch, which Gitea keeps open', async () => {
  const gitea = await newRepository();
  const world = await startOn(gitea);
  world.scripts.executor = inOrder(...STRAIGHT_TO_REVIEW);
  await gitea.maintainer.opens(REQUEST);
  await world.until({ stage: 'review' });
  await gitea.reviewer.renamesBranch('superagent/fix-pagination-1', 'paging');
  world.scripts.executor = inOrder(COMMIT, PUSH, report('ready'));
  await gitea.reviewer.comments(2, 'Please add a changelog.');
  await world.until({ stage: 'review', epoch: 2, branch: 'paging' });
  const branches = await gitea.admin.call('GET', 'branches');
  expect(branches.map(({ name, commit }) => `${name}: ${commit.message.trim()}`).sort()).toEqual([
    'main: Add files',
    'paging: Change',
  ]);
  await gitea.reviewer.merges(2);
  await world.until({ outcome: 'merged' });
});

it("checks out a fork's pull request, and does not push to it", async () => {
  const gitea = await newRepository();
  const world = await startOn(gitea);
  await gitea.outsider.call('POST', 'forks', { name: 'copy' });
  await gitea
    .as(gitea.tokens.outsider, 'outsider/copy')
    .commits({ theirs: 'From the fork\n' }, { branch: 'main' });
  await gitea.outsider.call('POST', 'pulls', {
    head: 'outsider:main',
    base: 'main',
    title: 'Mine',
  });
  world.scripts.executor = inOrder(call('read', { path: 'theirs' }), COMMIT, PUSH, ASK);
  await gitea.maintainer.comments(1, REQUEST);
  await world.until({ stage: 'answer' });
  const [read, , pushed] = world
    .chats('executor')
    .at(-1)
    .steps.map(({ result }) => result);
  expect([read, pushed]).toEqual([
    expect.stringContaining('From the fork'),
    expect.stringMatching(/fork/),
  ]);
  expect(await gitea.admin.call('GET', 'branches')).toHaveLength(1);
});

it('keeps one owner/name on two forges apart, each with its own people', async () => {
  const gitea = await newRepository({ name: 'demo/shop' });
  await gitea.admin.call('DELETE', 'collaborators/reviewer');
  const world = await startOn(gitea, { withGitHub: true });
  world.scripts.executor = () => ASK;
  await world.reviewer.opens(REQUEST);
  await world.until({ stage: 'answer', repository: 'demo/shop' });
  await gitea.reviewer.opens(REQUEST);
  await gitea.maintainer.opens(REQUEST);
  await world.until({ stage: 'answer', repository: 'gitea:demo/shop' }, 2);
  expect([
    world.agentComments(1).length,
    (await gitea.agentComments(1)).length,
    (await gitea.agentComments(2)).length,
  ]).toEqual([2, 0, 2]);

  const { url: onGitHub } = (await world.get('/triggers?q=demo/shop%231')).items[0];
  const found = async (q) =>
    (await world.get(`/triggers?q=${encodeURIComponent(q)}`)).items.map(
      ({ thread, disposition }) => [thread.source, disposition],
    );
  expect(await found(onGitHub)).toEqual([['github', 'evaluated']]);
  expect(await found(`${gitea.front.url}/demo/shop/issues/1`)).toEqual([['gitea', 'rejected']]);
  expect(await found(onGitHub.replace(/1$/, '2'))).toEqual([]);
  expect(await found('gitea:demo/shop#2')).toEqual([['gitea', 'evaluated']]);
});

it('reviews a draft once polling finds it ready, and posts once after a try that was cut off', async () => {
  const gitea = await newRepository();
  const world = await startOn(gitea, { by: 'polling' });
  await world.configure('execution', {
    repositories: [{ name: gitea.repository, reviewNewPullRequests: true }],
  });
  await gitea.maintainer.opensPull('basket', BASKET, { title: 'WIP: Add a basket' });
  await expect.poll(world.triggers).toMatchObject([{ kind: 'opened', disposition: 'rejected' }]);

  // This is what Gitea keeps of a review whose sender dies before its last comment is added.
  const comments = [
    { path: 'src/basket.js', line: 4, body: '<!-- superagent:finding-1.2.1 -->\nCut off.' },
  ];
  await gitea.as(gitea.tokens.superagent).reviews(1, { body: 'Cut off.', comments });
  const lost = gitea.front.faults.add(/^POST .*\/reviews$/, { status: 502, afterWrite: true });
  await gitea.maintainer.call('PATCH', 'pulls/1', { title: 'Add a basket' });
  await world.until({ kind: 'review', outcome: 'completed' });
  expect([lost.times, await gitea.agentComments(1)]).toEqual([0, ['I will review this.']]);
  expect(await gitea.agentReviews(1)).toMatchObject([
    {
      state: 'COMMENT',
      comments: [{ line: 4, body: expect.stringContaining('```diff\n-') }, { line: 3 }],
    },
  ]);

  await gitea.maintainer.merges(1);
  await expect.poll(() => world.get('/findings/summary')).toMatchObject({ ignored: 2, actedOn: 0 });
});

it('shows a review, its fixes and another look in the demo', async () => {
  const demo = superagent(['demo', '--forge', 'gitea', '--story', 'review', '--json']);
  const { exitCode, stderr } = await demo.exited;
  expect(exitCode, stderr).toBe(0);
});

it('shows the story in the demo, on a Gitea of its own, and leaves nothing running', async () => {
  const demo = superagent(['demo', '--forge', 'gitea', '--json']);
  const { exitCode, stdout, stderr } = await demo.exited;
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ ticket: 1, pullRequest: 2, outcome: 'merged' });
  await expect.poll(demo.survivors).toEqual([]);
});
