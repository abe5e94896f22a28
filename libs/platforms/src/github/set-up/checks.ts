import {
  CheckWarning,
  messageOf,
  repositorySettings,
  SetupError,
  type Check,
  type Settings,
} from '#contracts';
import { when } from '../../contract/statuses.js';
import { acceptsPush } from '../../forges/remotes.js';
import { adviceFor } from '../api/advice.js';
import type { GitHubApi } from '../api/api.js';
import { GitHubForge } from '../github-forge.js';
import { fingerprintsOf } from '../polling/fingerprints.js';
import { githubSettings } from '../settings.js';
import { signatureProblem } from './signatures.js';

/** The checks change nothing, so they cannot see whether a fine-grained token may comment. */
export function githubChecks(api: GitHubApi, settings: Settings): Check[] {
  const { merger } = api;
  const names = githubSettings.repositories(settings.sources);
  return [
    { title: 'GitHub account', run: async () => `@${(await api.account()).name}` },
    ...(merger ? [{ title: 'GitHub merge account', run: () => mergeAccount(api, merger) }] : []),
    ...(names.length > 0 ? [{ title: 'GitHub polling', run: () => polling(api, names) }] : []),
    ...names.map((name) => ({
      title: `Access to ${name}`,
      run: () => access(api, name, settings),
    })),
  ];
}

async function polling(api: GitHubApi, names: string[]): Promise<string> {
  const subjects = names.map((name) => ({ repo: api.repo(name), pulls: [], observesBranch: true }));
  const found = await fingerprintsOf(api, subjects).catch((error: unknown) => {
    throw new CheckWarning(
      `Each repository is polled by itself, since GraphQL fails: ${messageOf(error)}`,
    );
  });
  const others = names.filter((name) => !found.has(name));
  return others.length === 0
    ? 'one request shows which repositories have changed'
    : `polls each of these by itself, which takes more requests: ${others.join(', ')}`;
}

async function mergeAccount(api: GitHubApi, merger: GitHubApi['own']): Promise<string> {
  const { login } = (await merger.users.getAuthenticated()).data;
  if (login === (await api.account()).name)
    throw new SetupError(
      "GITHUB_MERGE_TOKEN is of the agent's own account. Set it to a second account's token.",
    );
  return `@${login}`;
}

async function access(api: GitHubApi, name: string, settings: Settings): Promise<string> {
  const { cannotPush, remote, defaultBranch } = await new GitHubForge(api).repository(name);
  const { who, toPush, forWorkflows } = adviceFor(api.config);
  if (cannotPush || !(await acceptsPush(remote)))
    throw new SetupError(`${who} cannot push to ${name}: ${toPush}`);
  await requireIssues(api, name);

  const workflows =
    (await mayChangeWorkflows(api, name)) === false &&
    `To change workflows, or to push a branch whose workflows are out of date, ${forWorkflows}.`;
  const unread = await unreadCi(api, name, defaultBranch);
  const unsigned = await signatureProblem(api, name, defaultBranch);
  if (unread || unsigned || (workflows && repositorySettings(settings, name).allowWorkflowChanges))
    throw new CheckWarning([unread, workflows, unsigned].filter(Boolean).join(' '));
  return `may push, and reads issues, pull requests and CI${workflows ? `. ${workflows}` : ''}`;
}

async function requireIssues(api: GitHubApi, name: string): Promise<void> {
  const { client, where } = api.repo(name);
  const one = { ...where, per_page: 1 };
  const { permissions } = await api.grant(name);
  const needed = permissions
    ? Object.entries({ issues: 'Issues', pull_requests: 'Pull requests' })
        .filter(([key]) => permissions[key] !== 'write')
        .map(([, title]) => `"${title}: write"`)
        .join(' and ')
    : await refused({
        'Issues: write': client.issues.listForRepo(one),
        'Pull requests: write': client.pulls.list(one),
      });
  if (needed)
    throw new SetupError(`${adviceFor(api.config).who} cannot follow ${name}: give it ${needed}.`);
}

/** Returns null if GitHub does not say, as for a fine-grained token. */
async function mayChangeWorkflows(api: GitHubApi, name: string): Promise<boolean | null> {
  const { permissions } = await api.grant(name);
  if (permissions) return permissions.workflows === 'write';
  const { client, where } = api.repo(name);
  const scopes = (await client.repos.get(where)).headers['x-oauth-scopes'];
  return scopes ? scopes.split(/, */).includes('workflow') : null;
}

async function unreadCi(api: GitHubApi, name: string, ref: string): Promise<string> {
  const { client, where } = api.repo(name);
  const { who, kind } = adviceFor(api.config);
  const one = { ...where, per_page: 1 };
  const checks = client.checks.listForRef({ ...one, ref });
  const cannotBeGiven = kind === 'fine-grained' && (await refused({ checks }));
  const wanted = await refused({
    'Actions: write': client.actions.listWorkflowRunsForRepo(one),
    ...(!cannotBeGiven && { 'Checks: read': checks }),
    'Commit statuses: read': client.repos.getCombinedStatusForRef({ ...one, ref }),
  });
  return [
    wanted && `${who} cannot read all CI in ${name}: give it ${wanted}.`,
    cannotBeGiven &&
      `${who} cannot call the Checks API in ${name}, as no fine-grained token can. CI is read from Actions and commit statuses, and other apps' checks go unseen. For those, use a classic token or an App.`,
  ]
    .filter(Boolean)
    .join(' ');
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
