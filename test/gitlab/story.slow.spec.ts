import { expect, it } from 'vitest';
import { setUpStore } from '#cli';
import { call } from '#simulators';
import { superagent } from '../world/processes.js';
import { ASK, COMMIT, inOrder, PUSH, report, STRAIGHT_TO_REVIEW } from '../world/scripts.js';
import { ACKNOWLEDGEMENT, REQUEST, startWorld } from '../world/world.js';
import { REPOSITORY, SECRET, startGitLab } from './site.js';

const BRANCH = 'superagent/fix-pagination-1';

async function startOnGitLab(by) {
  const site = await startGitLab();
  site.project.isPrivate = true;
  const world = await startWorld({
    services: [],
    repositories: [],
    env: { ...site.env, GITHUB_TOKEN: '', SUPERAGENT_SWEEP_MS: '200' },
    settings: { execution: { foregroundSeconds: 60 }, sources: { reviewQuietSeconds: 0.2 } },
  });
  await setUpStore(world.databaseUrl, [REPOSITORY], {
    pollSeconds: by === 'webhook' ? 86_400 : 0.5,
  });
  for (const name of ['engine', 'outbox', 'executor-pool', 'ingest']) await world.start(name);
  const target = { url: `${world.urlOf('ingest')}/webhooks/gitlab`, secret: SECRET };
  if (by === 'webhook') Object.assign(site.gitlab.webhooks, { held: null, target });
  const until = async (expected) => {
    await expect
      .poll(async () => (await world.sql('SELECT * FROM tickets'))[0])
      .toMatchObject(expected);
    await world.settled();
  };
  return { ...site, world, until };
}

it.each(['webhook', 'polling'])(
  'takes a mention through a failed pipeline and a review to the merge, by %s',
  async (by) => {
    const { world, until, gitlab, project, item, maintainer, reviewer, agentComments } =
      await startOnGitLab(by);
    const lastSteps = () =>
      world
        .chats('executor')
        .at(-1)
        .steps.map(({ result }) => result);
    world.scripts.executor = inOrder(...STRAIGHT_TO_REVIEW);
    await maintainer.opens(REQUEST);
    await until({ stage: 'review' });
    expect((await world.ticket()).pullRequests).toMatchObject([{ number: 1, reference: '!1' }]);
    expect(world.chats('executor')[0].instructions).toContain('numbered apart');

    const read = call('source_read', { number: 1, kind: 'pull-request' });
    world.scripts.executor = inOrder(
      read,
      call('rerun_ci', { number: 1 }),
      COMMIT,
      PUSH,
      report('ready'),
    );
    gitlab.runJob(project, BRANCH, { name: 'unit tests', status: 'failed', log: 'not ok 3' });
    await until({ stage: 'review', epoch: 2 });
    expect(
      world
        .chats('executor')
        .map(({ news }) => news)
        .join(),
    ).toMatch(/pull-request !1[^]*not ok 3/);
    expect(lastSteps()).toEqual(
      expect.arrayContaining([
        expect.stringContaining(`title="${item('!1').title}"`),
        expect.stringContaining('Running again: unit tests'),
      ]),
    );

    const [{ new_path: path }] = await reviewer.api.MergeRequests.allDiffs(project.id, 1);
    const remark = () => item('!1').notes.find(({ position }) => position);
    const id = () => `gitlab:comment:${remark().id}`;
    world.scripts.executor = inOrder(
      COMMIT,
      PUSH,
      () => call('reply', { to: id(), text: 'Done.\n/merge' }),
      () => call('resolve_threads', { ids: [id()] }),
      report('ready'),
    );
    await reviewer.reviews(1, {
      event: 'COMMENT',
      comments: [{ path, line: 1, body: 'Add more.' }],
    });
    await until({ stage: 'review', epoch: 3 });
    const thread = item('!1').notes.filter(
      ({ discussionId }) => discussionId === remark().discussionId,
    );
    expect(thread.map(({ user }) => user.login)).toEqual(['reviewer', 'superagent']);
    expect([remark().resolvedBy?.login, item('!1').state]).toEqual(['superagent', 'opened']);

    await reviewer.merges(1, { method: 'squash', deleteBranch: true });
    await until({ outcome: 'merged' });
    const link = `${gitlab.url}/${project.path}/-/merge_requests/1`;
    expect(agentComments(1)).toEqual([ACKNOWLEDGEMENT, expect.stringContaining(link)]);
    const found = async (q) =>
      (await world.get(`/threads?q=${encodeURIComponent(q)}`)).items.map(
        ({ reference }) => reference,
      );
    expect([await found('#1'), await found(`${REPOSITORY}!1`), await found(link)]).toEqual([
      ['#1'],
      ['!1'],
      ['!1'],
    ]);
    const events = await world.sql(`SELECT DISTINCT name LIKE 'polled %' AS polled FROM events`);
    expect(events.map(({ polled }) => polled)).toContain(by === 'polling');
  },
);

it('shows a missing scope on the Overview, and sends what waited once the token has it', async () => {
  const { world, until, users, maintainer, agentComments } = await startOnGitLab('webhook');
  const problems = async () => JSON.stringify((await world.get('/overview')).problems);
  users.superagent.scopes = ['read_api', 'write_repository'];
  world.scripts.executor = () => ASK;
  await maintainer.opens(REQUEST);
  await expect.poll(problems).toContain('a new token with the scope api');
  users.superagent.scopes = ['api'];
  await until({ stage: 'answer' });
  expect(agentComments(1)).toEqual([ACKNOWLEDGEMENT, expect.any(String)]);
  await expect.poll(problems).not.toContain('scope');
});

it.each(['--story fix', '--story review', '--source slack'])(
  'reaches the end of the demo with %s',
  async (options) => {
    const demo = superagent(['demo', '--forge', 'gitlab', ...options.split(' '), '--json']);
    const { exitCode, stdout, stderr } = await demo.exited;
    expect(exitCode, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ pullRequest: 1, outcome: 'merged' });
  },
);

it('tries a launch again when its requests get a 500 from a server that is up', async () => {
  const { world, until, gitlab, maintainer } = await startOnGitLab('webhook');
  const { router } = world.scripts;
  let fault;
  world.scripts.router = (chat) => {
    fault ??= gitlab.faults.add('GET /projects/:id', { status: 500, times: 3 });
    return router(chat);
  };
  world.scripts.executor = inOrder(ASK);
  await maintainer.opens(REQUEST);
  await until({ stage: expect.stringMatching(/answer|failed/) });
  expect([fault.times, (await world.ticket()).stage]).toEqual([0, 'answer']);
});
