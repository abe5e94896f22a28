import { Caution, SetupError, type Check, type Settings } from '#contracts';
import type { GitHubApi } from '../api/api.js';
import { when } from '../api/failures.js';
import { GitHubForge } from '../github-forge.js';

/** They only read, so a permission to write shows only where GitHub states it. */
export function githubChecks(api: GitHubApi, { sources }: Settings): Check[] {
  const { merger } = api;
  return [
    { title: 'GitHub account', run: async () => `@${(await api.account()).name}` },
    ...(merger ? [{ title: 'GitHub merge account', run: () => mergeAccount(api, merger) }] : []),
    ...sources.github.repositories.map(({ name }) => ({
      title: `Access to ${name}`,
      run: () => access(api, name),
    })),
  ];
}

async function mergeAccount(api: GitHubApi, merger: GitHubApi['own']): Promise<string> {
  const { login } = (await merger.users.getAuthenticated()).data;
  if (login === (await api.account()).name)
    throw new SetupError(
      "GITHUB_MERGE_TOKEN is of the agent's own account. Set it to a second account's token.",
    );
  return `@${login}`;
}

async function access(api: GitHubApi, name: string): Promise<string> {
  const { writable, defaultBranch: ref } = await new GitHubForge(api).repository(name);
  const who = api.isApp ? 'The App' : 'GITHUB_TOKEN';
  if (!writable)
    throw new SetupError(
      api.isApp
        ? `The App cannot push to ${name}: give it "Contents: write", and accept that on its installation.`
        : `GITHUB_TOKEN cannot push to ${name}: give its account write permission, and the token "Contents: write".`,
    );

  const { client, where } = api.repo(name);
  const one = { ...where, per_page: 1 };
  const needed = await refused({
    'Issues: write': client.issues.listForRepo(one),
    'Pull requests: write': client.pulls.list(one),
  });
  if (needed) throw new SetupError(`${who} cannot follow ${name}: give it ${needed}.`);
  const wanted = await refused({
    'Actions: write': client.actions.listWorkflowRunsForRepo(one),
    'Checks: read': client.checks.listForRef({ ...one, ref }),
    'Commit statuses: read': client.repos.getCombinedStatusForRef({ ...one, ref }),
  });
  if (wanted) throw new Caution(`${who} cannot read all CI in ${name}: give it ${wanted}.`);
  return 'may push, and reads issues, pull requests and CI';
}

/** Names the permissions whose calls GitHub refuses. */
async function refused(calls: Record<string, Promise<unknown>>): Promise<string> {
  const missing = await Promise.all(
    Object.entries(calls).map(([permission, call]) =>
      call.then(() => [], when([403, 404], [`"${permission}"`])),
    ),
  );
  return missing.flat().join(' and ');
}
