import { join } from 'node:path';
import { GitHubSimulator, Person, sampleShop } from '#simulators';
import { balance } from '../forge/webhooks.ts';
import { githubFaults } from './faults.ts';
import { meddledStory } from '../forge/meddling.ts';
import { ForgeRecord } from '../forge/record.ts';
import { forgeStory } from '../forge/story.ts';

/** Starts GitHub for a fault run. `platforms.ts` says what a platform must return. */
export async function startGitHub(cluster) {
  const github = await GitHubSimulator.start(join(cluster.directory, 'github'));
  const users = Object.fromEntries(
    ['superagent', 'maintainer', 'reviewer', 'outsider'].map((login) => [
      login,
      github.addUser(login),
    ]),
  );
  const writers = [users.superagent, users.maintainer, users.reviewer];
  const repo = github.addRepository('demo/shop', { writers, files: sampleShop() });
  // A run does a day's work in minutes, so only an injected fault uses up the hourly quota.
  github.quotas.charge = () => undefined;
  repo.git.run('config', 'core.logAllRefUpdates', 'always');
  const people = Object.fromEntries(
    Object.values(users).map(({ login, token }) => [
      login,
      new Person({ url: github.url, token, repository: repo.name }),
    ]),
  );

  const secret = cluster.state.secret('webhook-secret');
  balance(github.webhooks, cluster, { source: 'github', secret });

  const { git } = repo;
  const scene = {
    source: 'github',
    inlineKind: 'inline-comment',
    github,
    repo,
    users,
    people,
    pushed: () => github.pushed(repo, users.reviewer),
    pushesTo(branch, files) {
      const ref = `refs/heads/${branch}`;
      git.commit({ ref, from: ref, author: 'reviewer', message: 'Help out' }, files);
      github.pushed(repo, users.reviewer);
    },
    ensureBranch(branch) {
      const ref = `refs/heads/${branch}`;
      if (!git.resolve(ref)) git.setRef(ref, git.resolve(`refs/heads/${git.defaultBranch}`));
    },
  };
  const record = new ForgeRecord(scene);
  return {
    source: 'github',
    scene,
    record,
    env: {
      GITHUB_API_URL: github.url,
      GITHUB_TOKEN: users.superagent.token,
      GITHUB_WEBHOOK_SECRET: secret,
    },
    secrets: [users.superagent.token, secret],
    settings: {
      sources: {
        github: {
          repositories: [{ name: repo.name }],
          pollSeconds: 3,
          slowestPollSeconds: 12,
          followDays: 0,
          writeIntervalSeconds: 0,
          notifications: false,
        },
      },
    },
    faults: githubFaults(scene),
    story: (storyOptions) => forgeStory(scene, storyOptions),
    meddledStory: (storyOptions) => meddledStory({ ...scene, record }, storyOptions),
    close: () => github.close(),
  };
}
