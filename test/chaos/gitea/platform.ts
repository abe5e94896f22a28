import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENT_SCOPES, GiteaSite, startGitea } from '#cli';
import { sampleShop } from '#simulators';
import { Front } from '../../gitea/front.ts';
import { Colleague } from '../../gitea/colleague.ts';
import { meddledStory } from '../forge/meddling.ts';
import { ForgeRecord } from '../forge/record.ts';
import { requestFaults } from '../forge/request-faults.ts';
import { forgeStory } from '../forge/story.ts';
import { balance, webhookFaults } from '../forge/webhooks.ts';
import { openRepository } from './stored.ts';

const NAME = 'demo/shop';
const WRITES = [{ route: /^POST .*\/issues\/\d+\/comments$/ }, { route: /^POST .*\/pulls$/ }];
const READS = [
  '',
  '/pulls',
  '/pulls/\\d+',
  '/issues/\\d+',
  '/issues/\\d+/timeline',
  '/pulls/\\d+/reviews',
  '/assignees',
].map((path) => ({ route: new RegExp(`^GET /api/v1/repos/${NAME}${path}$`) }));

/**
 * Starts a real Gitea for a fault run. The services reach it through a proxy that injects the faults,
 * and people reach it directly. `platforms.ts` says what a platform must return.
 */
export async function startGiteaPlatform(cluster) {
  const home = join(cluster.directory, 'gitea');
  const server = await startGitea(home);
  const front = await Front.start();
  front.upstream = server.url;
  const site = new GiteaSite(server);
  const token = await site.addUser('superagent', AGENT_SCOPES);
  const people = {};
  for (const login of ['maintainer', 'reviewer', 'outsider'])
    people[login] = new Colleague({
      url: server.url,
      repository: NAME,
      token: await site.addUser(login),
    });
  await site.addRepository(NAME, {
    writers: ['superagent', 'maintainer', 'reviewer'],
    files: sampleShop(),
  });
  const secret = cluster.state.secret('webhook-secret');
  balance(front.webhooks, cluster, { source: 'gitea', secret });
  await site.addWebhook(NAME, { url: front.webhooks.url, secret });

  const { repo, users, close } = openRepository(home, NAME);
  const scene = {
    source: 'gitea',
    inlineKind: 'comment',
    repo,
    users,
    people,
    pushesTo: (branch, files) => people.reviewer.commits(files, { branch }),
    ensureBranch: (branch) =>
      people.reviewer.call('POST', 'branches', { new_branch_name: branch }).catch(() => undefined),
    // These change the repository behind the forge's back, or need an admin.
    cannot: ['remove a commit', 'amend a commit', 'rename the default branch'],
  };
  const record = new ForgeRecord(scene);
  return {
    source: 'gitea',
    scene,
    record,
    env: { GITEA_URL: front.url, GITEA_TOKEN: token, GITEA_WEBHOOK_SECRET: secret },
    secrets: [token, secret],
    settings: {
      sources: {
        gitea: {
          repositories: [{ name: NAME }],
          pollSeconds: 3,
          slowestPollSeconds: 12,
          followDays: 0,
        },
      },
    },
    faults: [
      ...webhookFaults(front.webhooks),
      ...requestFaults('Gitea', front.faults, {
        reads: READS,
        writes: WRITES,
        git: { route: /\.git\// },
        rateLimit: { name: 'rate limit', reply: { status: 429 } },
      }),
      {
        name: 'Gitea unreachable',
        weight: 2,
        uses: 'network',
        async inject(random) {
          const cut = front.faults.add(/./, { hangUp: true, times: 1e6 });
          await sleep(random.between(1000, 4000));
          const hit = cut.times < 1e6;
          cut.times = 0;
          return hit;
        },
      },
    ],
    story: (storyOptions) => forgeStory(scene, storyOptions),
    meddledStory: (storyOptions) => meddledStory({ ...scene, record }, storyOptions),
    async close() {
      close();
      await Promise.all([front.close(), server.stop()]);
    },
  };
}
