import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { AGENT_SCOPES, GiteaSite, startGitea, StateDirectory } from '#cli';
import { sampleShop } from '#simulators';
import { connectClient } from '../platforms/client.js';
import { Colleague } from './colleague.js';
import { Front } from './front.js';

const SECRET = 'planted-gitea-webhook-secret';

const PEOPLE = ['maintainer', 'reviewer', 'merger', 'outsider'];

/**
 * Starts one real Gitea for a test file, behind a proxy and under a path. It returns a function that
 * gives a test a repository of its own, in which the agent is a writer and no admin.
 */
export function useGitea({ tls } = {}) {
  const tokens = {};
  let site, front, state;
  let count = 0;
  beforeAll(async () => {
    state = await StateDirectory.temporary();
    front = await Front.start({ path: '/git', tls: tls?.() });
    site = new GiteaSite(await startGitea(join(state.path, 'gitea'), front.url));
    front.upstream = site.server.url;
    tokens.superagent = await site.addUser('superagent', AGENT_SCOPES);
    for (const login of PEOPLE) tokens[login] = await site.addUser(login);
  }, 300_000);
  afterAll(async () => {
    front?.close();
    await site?.server.stop();
    await state?.release();
  });

  return async ({ name = `team${++count}/shop`, isPrivate = false, files = {} } = {}) => {
    const writers = ['superagent', 'maintainer', 'reviewer', 'merger'];
    await site.addRepository(name, { writers, isPrivate, files: { ...sampleShop(), ...files } });
    const { url, adminToken } = site.server;
    const as = (token, repository = name) => new Colleague({ url, repository, token });
    const env = {
      GITEA_URL: front.url,
      GITEA_TOKEN: tokens.superagent,
      GITEA_WEBHOOK_SECRET: SECRET,
    };
    const admin = as(adminToken);
    Object.assign(front.webhooks, { held: [], target: null });

    return {
      ...Object.fromEntries(PEOPLE.map((login) => [login, as(tokens[login])])),
      name,
      repository: `gitea:${name}`,
      site,
      front,
      tokens,
      env,
      admin,
      as,
      addWebhook: () => site.addWebhook(name, { url: front.webhooks.url, secret: SECRET }),
      agentComments: async (number) =>
        (await admin.call('GET', `issues/${number}/comments`))
          .filter(({ user }) => user.login === 'superagent')
          .map(({ body }) => body.replace(/^<!--.*?-->\n/, '')),

      /** Lists the agent's reviews, pending ones too, in the shape that the simulated GitHub's have. */
      async agentReviews(number) {
        const agent = as(tokens.superagent);
        const shown = (body) => body.replace(/^<!--.*?-->\n/, '');
        const own = (await agent.call('GET', `pulls/${number}/reviews`)).filter(
          ({ user, state }) => user.login === 'superagent' && state !== 'REQUEST_REVIEW',
        );
        return Promise.all(
          own.map(async ({ id, state, body, commit_id: commit }) => ({
            state,
            commit,
            body: shown(body),
            comments: (await agent.call('GET', `pulls/${number}/reviews/${id}/comments`))
              .sort((one, other) => one.id - other.id)
              .map(({ path, position: line, body: text }) => ({ path, line, body: shown(text) })),
          })),
        );
      },

      async addTeam(team, units, members) {
        const body = { name: team, units_map: units, includes_all_repositories: true };
        const { id } = await admin.call('POST', `/orgs/${name.split('/')[0]}/teams`, body);
        for (const member of members) await admin.call('PUT', `/teams/${id}/members/${member}`);
      },

      async connect({ sources, policy, env: more } = {}) {
        const settings = {
          sources: { gitea: { repositories: [{ name }], ...sources } },
          policy: { gitea: policy },
        };
        const client = await connectClient('gitea', { ...env, ...more }, settings, `gitea:${name}`);
        /** Passes on webhooks as they come, until this many new Triggers have been heard. */
        client.untilDelivered = async (wanted) => {
          const heard = [];
          const deliver = async () => {
            for (const { headers, body } of front.webhooks.held.splice(0)) {
              const { verdict, reason, event } = await client.receive(headers, body);
              expect(reason).toBeUndefined();
              if (verdict === 'event') heard.push(...(await client.hear(event)));
            }
            return heard.length;
          };
          await expect.poll(deliver).toBeGreaterThanOrEqual(wanted);
          return heard;
        };
        return client;
      },
    };
  };
}
