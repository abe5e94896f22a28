import { join } from 'node:path';
import { addGitLabShop, GitLabSimulator } from '#simulators';
import { meddledStory } from '../forge/meddling.ts';
import { ForgeRecord } from '../forge/record.ts';
import { requestFaults } from '../forge/request-faults.ts';
import { forgeStory } from '../forge/story.ts';
import { balance, webhookFaults } from '../forge/webhooks.ts';
import { viewOf } from './stored.ts';

const NAME = 'demo/web/shop';

/** The simulated people use the same routes, and meet no faults. */
const ofAgent = (method, paths) =>
  paths.map((path) => ({ route: `${method} /projects/:id${path}`, matching: 'as:superagent' }));
const WRITES = ofAgent('POST', [
  '/issues/:iid/notes',
  '/merge_requests/:iid/notes',
  '/merge_requests/:iid/discussions/:discussion/notes',
  '/merge_requests',
]);
const READS = ofAgent('GET', [
  '',
  '/merge_requests',
  '/merge_requests/:iid',
  '/merge_requests/:iid/discussions',
  '/issues/:iid',
  '/issues/:iid/discussions',
  '/members/all/:user',
]);

/** Starts GitLab for a fault run, under a path and with a nested group. `platforms.ts` says what it returns. */
export async function startGitLab(cluster) {
  const gitlab = await GitLabSimulator.start(join(cluster.directory, 'gitlab'), '/gitlab');
  const { project, users, person } = addGitLabShop(gitlab, NAME);
  const { git } = project;
  git.run('config', 'core.logAllRefUpdates', 'always');
  const secret = cluster.state.secret('webhook-secret');
  balance(gitlab.webhooks, cluster, { source: 'gitlab', secret });

  const scene = {
    source: 'gitlab',
    inlineKind: 'comment',
    repo: viewOf(project),
    users,
    people: Object.fromEntries(Object.keys(users).map((login) => [login, person(login)])),
    pushed: () => gitlab.pushed(project, users.reviewer),
    pushesTo: (branch, files) => gitlab.commit(project, users.reviewer, branch, files),
    ensureBranch(branch) {
      const ref = `refs/heads/${branch}`;
      if (!git.resolve(ref)) git.setRef(ref, git.resolve('refs/heads/main'));
    },
    // GitLab has no way to rename a branch.
    cannot: ['rename the branch', 'rename the default branch'],
  };
  const record = new ForgeRecord(scene);
  const { token } = users.superagent;
  return {
    source: 'gitlab',
    scene,
    record,
    env: { GITLAB_URL: gitlab.url, GITLAB_TOKEN: token, GITLAB_WEBHOOK_SECRET: secret },
    secrets: [token, secret],
    settings: {
      sources: {
        gitlab: {
          repositories: [{ name: NAME }],
          pollSeconds: 3,
          slowestPollSeconds: 12,
          followDays: 0,
        },
      },
    },
    faults: [
      ...webhookFaults(gitlab.webhooks),
      ...requestFaults('GitLab', gitlab.faults, {
        reads: READS,
        writes: WRITES,
        git: { route: 'git' },
        rateLimit: { name: 'rate limit', reply: { status: 429 } },
      }),
    ],
    story: (storyOptions) => forgeStory(scene, storyOptions),
    meddledStory: (storyOptions) => meddledStory({ ...scene, record }, storyOptions),
    close: () => gitlab.close(),
  };
}
