import { expect, it } from 'vitest';
import { REQUEST } from '../world/world.js';
import { HEARING_ONLY, push, startPolledWorld } from './polled-world.js';

const GET_PULL = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
const GET_LOG = 'GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs';

const intervalOf = async (world, scope) => (await world.health(scope)).intervalSeconds;
const used = ({ github, users }) => github.quotas.used({ user: users.superagent });
const routesOf = ({ exchanges }) =>
  exchanges.filter(({ login }) => login === 'superagent').map(({ route }) => route);

/** Waits until every change has been read twice, so that the repository is left alone. */
const rested = (world, seconds) =>
  expect.poll(async () => (await intervalOf(world)) ?? 0).toBeGreaterThanOrEqual(seconds);

/** Ends the poller's connection to Postgres in the middle of a statement. */
const cutOffPoller = ({ db, sql }) =>
  db.transaction(async (holder) => {
    await holder.query('SELECT FROM polls FOR UPDATE');
    const cut = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'UPDATE polls SET held_until%'`;
    await expect.poll(() => sql(cut)).toHaveLength(1);
  });

it('slows its polling while webhooks arrive, hears a lost one at once after an outage, and stops counting on them when one is missed', async () => {
  const world = await startPolledWorld({ services: HEARING_ONLY, webhooks: true });
  await world.configure('deployment', { sourceSilenceSeconds: 1 });
  await world.configureGitHub({ pollSeconds: 0.1, slowestPollSeconds: 600, notifications: false });
  const number = await world.maintainer.opens('Delivered.');
  const comment = await world.maintainer.comments(number, 'Delivered too.');
  await rested(world, 600);
  const idle = `SELECT FROM polls WHERE polled_at < now() - interval '1.5 s'`;
  await expect.poll(() => world.sql(idle)).toHaveLength(1);
  const { items } = await world.get('/sources');
  expect(items[0]).toMatchObject({ problems: [], reads: [{ lastWebhookAt: expect.any(String) }] });

  // No fingerprint shows an edit, so only a poll can find it.
  world.github.webhooks.held = [];
  await world.maintainer.editsComment(comment, 'Edited.');
  await cutOffPoller(world);
  const edited = `SELECT FROM triggers WHERE edited_text = 'Edited.'`;
  await expect.poll(() => world.sql(edited)).toHaveLength(1);
  await rested(world, 600);

  await world.sql(`UPDATE polls SET webhook_at = now() - interval '1 hour'`);
  await world.maintainer.comments(number, 'Lost.');
  await expect.poll(world.inBrief).toContain('comment by maintainer: Lost.');
  await expect.poll(() => intervalOf(world)).toBe(1);
});

it('spends no quota on a push to the base or on a restart, and still sees CI fail and a conflict', async () => {
  const world = await startPolledWorld({ webhooks: true });
  const { github, repo, exchanges } = world;
  await world.skipToReview();
  github.webhooks.held = [];
  await world.configureGitHub({ pollSeconds: 0.1, notifications: false });
  await world.sql(`UPDATE polls SET webhook_at = now() - interval '1 hour'`);
  const rests = async () => {
    await rested(world, 1);
    for (let round = 0; round < 2; round += 1) await world.poll();
  };
  await rests();

  await world.stop('ingest');
  const before = used(world);
  exchanges.length = 0;
  await world.start('ingest');
  await rests();
  expect(routesOf(world)).toContain(GET_PULL);
  expect(used(world)).toBe(before);

  exchanges.length = 0;
  push(world, 'main', { 'NOTES.md': 'Unrelated.' });
  await rests();
  expect(routesOf(world)).not.toContain(GET_PULL);
  expect(used(world)).toBe(before);

  await world.stop('executor-pool');
  const kinds = async () => (await world.triggers()).map(({ kind }) => kind);
  repo.ci.finish(world.issue(2).pull.headCommit, 'failure');
  await expect.poll(kinds).toContain('ci');
  push(world, 'main', { 'src/paginate.js': 'Rewritten.' });
  await expect.poll(kinds).toContain('conflict');
});

it('reads each log once when 60 jobs fail at once, and keeps the last of the quota for a mention', async () => {
  const world = await startPolledWorld({ webhooks: true });
  const { github, repo, users } = world;
  await world.skipToReview();
  const { headCommit } = world.issue(2).pull;
  const names = Array.from({ length: 60 }, (_, index) => `job ${index}`);
  await world.request('POST', '/pause');
  for (const name of names) repo.ci.start(headCommit, { name });
  for (const name of names) repo.ci.finish(headCommit, 'failure', { name, log: `${name} broke` });
  await world.ingested();
  expect((await world.triggers()).filter(({ kind }) => kind === 'ci')).toHaveLength(1);
  expect(routesOf(world).filter((route) => route === GET_LOG)).toHaveLength(8);

  await world.poll();
  github.webhooks.held = [];
  github.quotas.exhaust({ user: users.superagent }, 1200, 100);
  await world.maintainer.edits(2, 'A better description.');
  const asked = await world.maintainer.opens(REQUEST);
  repo.ci.finish(headCommit, 'failure', { name: 'late' });
  world.exchanges.length = 0;
  await world.poll();
  await world.request('POST', '/resume');
  await expect.poll(() => world.agentComments(asked)).not.toEqual([]);
  expect(routesOf(world).filter((route) => /actions|check-runs/.test(route))).toEqual([]);
  const { problems } = await world.get('/overview');
  expect(problems.map(({ message }) => message)).toContainEqual(
    expect.stringContaining('kept for answering people'),
  );

  github.quotas.exhaust({ user: users.superagent }, 1200, 40);
  await world.sql(`UPDATE rate_limits SET remaining = 40`);
  await world.poll();
  expect(await world.health()).toMatchObject({ lastError: expect.stringContaining('rate limit') });
});

async function startAsApp() {
  const world = await startPolledWorld({ services: [], webhooks: true });
  const { github, repo } = world;
  const app = github.accounts.addApp('helper');
  github.accounts.install(app, [repo]);
  const env = {
    GITHUB_TOKEN: '',
    GITHUB_APP_ID: String(app.id),
    GITHUB_APP_PRIVATE_KEY: app.privateKey,
  };
  for (const name of HEARING_ONLY) await world.start(name, env);
  return world;
}

it('keeps the fingerprints of the other repositories when one owner has not installed the App', async () => {
  const world = await startAsApp();
  const repositories = [{ name: 'stranger/shop' }, { name: 'demo/shop' }];
  await world.configureGitHub({ repositories, pollSeconds: 0.1 });
  const fingerprinted = `SELECT scope FROM polls WHERE cursors ? 'part items'`;
  await expect.poll(() => world.sql(fingerprinted)).toEqual([{ scope: 'demo/shop' }]);
});

it("asks once more for an App's webhook that got no answer, and never for one that was refused", async () => {
  const world = await startAsApp();
  const { github } = world;
  const { target } = github.webhooks;
  const opensWith = async (changes, text) => {
    github.webhooks.target = { ...target, ...changes };
    await world.maintainer.opens(text);
    await world.ingested();
  };
  await opensWith({ secret: 'wrong' }, 'Refused.');
  github.webhooks.held = [];
  await opensWith({}, 'Unanswered.');
  github.webhooks.attempts.push({
    delivery: github.webhooks.held[0],
    status: null,
    at: new Date(),
  });

  for (let round = 0; round < 2; round += 1) await world.poll('deliveries');
  expect(await world.inBrief()).toEqual(['opened by maintainer: Unanswered.']);
  expect(github.webhooks.attempts.map(({ status }) => status)).toEqual([401, null, 202]);
});
