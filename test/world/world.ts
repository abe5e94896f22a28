// The services take seconds to load, which would otherwise count against a worker's first test.
import '#engine';
import '#executor-pool';
import '#ingest';
import '#outbox';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { configureService } from '#cli';
import { demoScript, GitHubSimulator, ModelSimulator, Person, sampleShop } from '#simulators';
import { rows, saveSettings } from '#store';
import { deviation } from '../github-schemas/conformance.js';
import { adminAt } from './admin.js';
import { onFinished } from './lifetime.js';
import { inOrder, quickScript, STRAIGHT_TO_REVIEW } from './scripts.js';
import { startStores } from './stores.js';

export const REQUEST = '@superagent page 2 is empty. Can you fix it?';
export const ACKNOWLEDGEMENT = 'I will fix the pagination of the catalogue.';
export const POST_COMMENT = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
export const GET_PERMISSION = 'GET /repos/{owner}/{repo}/collaborators/{username}/permission';
export const TOKEN = 'planted-admin-token';
export const SECRET = 'planted-webhook-secret';

/** Only tests of the sweep turn it on, so that no other test can depend on it. */
export const SWEEPING = { SUPERAGENT_SWEEP_MS: '100' };

const NOTES = { 'NOTES.md': 'Notes\n', 'AGENTS.md': 'Rewritten by the branch.\n' };
const ONE_OF_EACH = ['engine', 'outbox', 'executor-pool', 'ingest'];

/** Starts the simulators, with a repository, its people, and a record of the requests to each. */
export async function startSimulators(directory, files = {}) {
  const github = await GitHubSimulator.start(join(directory, 'github'));
  const exchanges = [];
  github.onExchange = (exchange) => exchanges.push(exchange);
  const chats = [];
  const scripts = Object.fromEntries(
    ['router', 'executor', 'reviewer', 'checker', 'learner', 'subagent', 'summariser', 'probe'].map(
      (asker) => [asker, demoScript],
    ),
  );
  const model = await ModelSimulator.start((chat) => (chats.push(chat), scripts[chat.asker](chat)));
  onFinished(async () => {
    await Promise.all([github.close(), model.close()]);
    expect(exchanges.map(deviation).filter(Boolean)).toEqual([]);
  });

  const users = Object.fromEntries(
    ['superagent', 'merger', 'maintainer', 'reviewer', 'outsider', 'linter[bot]'].map((login) => [
      login,
      github.addUser(login),
    ]),
  );
  const writers = [users.superagent, users.merger, users.maintainer, users.reviewer];
  const repo = github.addRepository('demo/shop', { writers, files: { ...sampleShop(), ...files } });
  const person = (login, repository = repo.name) =>
    new Person({ url: github.url, token: users[login].token, repository });
  const issue = (number, of = repo) => of.issues.find((one) => one.number === number);
  const byAgent = (comments) =>
    comments
      .filter(({ user }) => user === users.superagent)
      .map(({ body }) => body.replace(/^<!--.*?-->\n/, ''));

  return {
    github,
    model,
    scripts,
    exchanges,
    users,
    repo,
    person,
    issue,
    maintainer: person('maintainer'),
    reviewer: person('reviewer'),
    outsider: person('outsider'),
    bot: person('linter[bot]'),
    env: {
      GITHUB_API_URL: github.url,
      GITHUB_TOKEN: users.superagent.token,
      SUPERAGENT_MODEL_URL: model.url,
      SUPERAGENT_MODEL_KEY: model.key,
    },
    chats: (asker) => chats.filter((chat) => !asker || chat.asker === asker),
    agentComments: (number, of) => byAgent(issue(number, of).comments),
    agentReplies: (number) => byAgent(issue(number).pull.inline),
    agentReviews(number) {
      const { reviews, inline } = issue(number).pull;
      return reviews
        .filter(({ user }) => user === users.superagent)
        .map((review) => ({
          ...review,
          body: byAgent([review])[0],
          comments: inline
            .filter(({ reviewId }) => reviewId === review.id)
            .map((comment) => ({ ...comment, body: byAgent([comment])[0] })),
        }));
    },
    /** Opens a pull request from a new branch, as a person would. */
    async opensPull(
      login,
      branch,
      { body = '', fork = false, draft = false, files: changed = NOTES } = {},
    ) {
      const ref = fork ? `refs/forks/${login}/${branch}` : `refs/heads/${branch}`;
      repo.git.commit({ ref, from: 'main', author: login, message: 'Add notes' }, changed);
      const { api, repo: where } = person(login);
      return (
        await api.pulls.create({
          ...where,
          title: 'Add notes',
          body,
          draft,
          base: 'main',
          head: fork ? `${login}:${branch}` : branch,
        })
      ).data.number;
    },
  };
}

/** Starts the real services in this process, with real stores and the simulators. */
export async function startWorld({
  services = ONE_OF_EACH,
  env = {},
  files,
  repositories = ['demo/shop'],
  settings = {},
} = {}) {
  const stores = await startStores(repositories);
  const outside = await startSimulators(stores.directory, files);
  const { github } = outside;
  outside.scripts.executor = quickScript;
  for (const [group, value] of Object.entries({
    deployment: { backoffScale: 0.01 },
    ...settings,
  })) {
    await saveSettings(stores.db, { group, value, revision: 0, author: 'test' });
  }

  const running = [];
  const world = {
    ...stores,
    ...outside,
    ...adminAt(() => world.urlOf('engine'), TOKEN),
    urlOf: (name) => running.find((service) => service.name === name).url,

    async start(
      name,
      {
        replica = `pool-${running.filter((service) => service.name === name).length}`,
        env: more,
      } = {},
    ) {
      const start = await configureService(name, {
        DATABASE_URL: stores.databaseUrl,
        REDIS_URL: stores.redisUrl,
        SUPERAGENT_ADMIN_TOKEN: TOKEN,
        GITHUB_WEBHOOK_SECRET: SECRET,
        SUPERAGENT_PORT: '0',
        SUPERAGENT_WEBHOOK_PORT: '0',
        SUPERAGENT_LOG_LEVEL: process.env.SUPERAGENT_LOG_LEVEL ?? 'silent',
        SUPERAGENT_REPLICA: replica,
        SUPERAGENT_STATE_DIR: join(stores.directory, replica),
        SUPERAGENT_SWEEP_MS: '3600000',
        SUPERAGENT_DRAIN_MS: '50',
        // Most scripts count their calls, and take a call to mean that the remote has been read.
        SUPERAGENT_HEAD_START_MS: '0',
        ...inject('bubblewrap'),
        ...outside.env,
        ...env,
        ...more,
      });
      const service = { name, ...(await start()) };
      running.push(service);
      if (name === 'ingest')
        github.webhooks.target = { url: `${service.url}/webhooks/github`, secret: SECRET };
      return service;
    },

    async stop(name) {
      const [service] = running.splice(
        running.findIndex((one) => one.name === name),
        1,
      );
      await service.stop();
    },

    /** Lists everything that is still to be done without a person. */
    async unfinished() {
      const delivering = github.webhooks.quiet ? [] : ['webhook'];
      const stored = await rows(
        stores.db,
        `SELECT 'event ' || name || coalesce(': ' || last_error, '') AS what FROM events WHERE settled_at IS NULL AND parked_at IS NULL
         UNION ALL SELECT kind || coalesce(': ' || last_error, '') FROM effects WHERE parked_at IS NULL
         UNION ALL SELECT 'ticket ' || id FROM tickets WHERE slot <> 'none' OR wake_at < now() + interval '1 minute'`,
      );
      return [
        ...delivering,
        ...stored.map(({ what }) => what),
        ...(github.webhooks.quiet ? [] : ['webhook']),
      ];
    },
    settled: () => expect.poll(world.unfinished).toEqual([]),
    /** Waits until every event so far is a Trigger, though the work that follows may be held up. */
    ingested: () =>
      expect
        .poll(async () =>
          (await world.unfinished()).filter((what) => /^(webhook|event|delivery)/.test(what)),
        )
        .toEqual([]),

    /** Makes the usual request, and lets the Executor give these replies until nothing is left to do. */
    async works(...replies) {
      outside.scripts.executor = inOrder(...replies);
      await outside.maintainer.opens(REQUEST);
      await world.settled();
    },

    /** Takes the usual request as far as Awaiting review. The issue is #1 and its pull request #2. */
    async untilReview() {
      await outside.maintainer.opens(REQUEST);
      await world.settled();
      expect(await world.ticket()).toMatchObject({
        stage: 'review',
        pullRequests: [{ number: 2 }],
      });
    },

    /** Works like `untilReview` in half the steps, for a test of what happens afterwards. */
    async skipToReview() {
      const { executor } = outside.scripts;
      outside.scripts.executor = inOrder(...STRAIGHT_TO_REVIEW);
      await world.untilReview();
      outside.scripts.executor = executor;
    },
  };

  onFinished(async () => {
    for (const name of ONE_OF_EACH.toReversed())
      while (running.some((service) => service.name === name)) await world.stop(name);
  });
  for (const name of services) await world.start(name);
  return world;
}
