import { when } from '../contract/statuses.js';
import type { PullSnapshot, RepositoryReader } from '../forges/repository-reader.js';
import type { Repo } from './api/api.js';
import { readChecks } from './ci/checks.js';
import { pullRequestThread } from './shapes.js';

export function readerOf(repo: Repo): RepositoryReader {
  const { name, client, where } = repo;
  return {
    source: 'github',
    name,
    async describe() {
      const found = (await client.repos.get(where).catch(when([403, 404], null)))?.data;
      return found
        ? { id: found.id, defaultBranch: found.default_branch, url: found.html_url }
        : null;
    },
    readPull: (number) => readPull(repo, number),
    async headOf(branch) {
      const found = await client.git
        .getRef({ ...where, ref: `heads/${branch}` })
        .catch(when([404, 409], null));
      return found?.data.object.sha ?? null;
    },
    async recentCommits(head, count) {
      const { data } = await client.repos.listCommits({ ...where, sha: head, per_page: count });
      return data.map(({ sha }) => sha);
    },
    hasSpareQuota: () => repo.hasSpareQuota(),
    readChecks: (sha) => readChecks(repo, sha),
  };
}

export async function readPull(
  { name, client, where }: Repo,
  number: number,
): Promise<PullSnapshot> {
  const { data } = await client.pulls.get({ ...where, pull_number: number });
  return { thread: pullRequestThread(data, name), conflicts: data.mergeable === false };
}
