import { z } from 'zod';
import type { Caller } from './accounts.js';
import type { GitHubContext } from './context.js';
import { canSee, may } from './permissions.js';
import { mergeabilityOf, type Json } from './shapes/index.js';
import { isPull, type Issue, type Repository } from './state.js';

const request = z.object({ query: z.string() });
const MERGEABLE = { true: 'MERGEABLE', false: 'CONFLICTING', null: 'UNKNOWN' } as const;

/** Serves the GraphQL query that asks what is newest in many repositories. */
export function fingerprints(body: unknown, caller: Caller, github: GitHubContext): object {
  const errors: object[] = [];
  const refuse = (type: string, path: string[], message: string): null => {
    errors.push({ type, path, message });
    return null;
  };
  const data: Json = {};
  for (const field of request
    .parse(body)
    .query.split(/^(?=r\d+: )/m)
    .slice(1)) {
    const [, alias = '', owner, name] =
      /^(\w+): repository\(owner: "(.+?)", name: "(.+?)"\)/.exec(field) ?? [];
    const repo = github.repositoryNamed(`${owner}/${name}`);
    if (!repo || !canSee(caller, repo)) {
      data[alias] = refuse('NOT_FOUND', [alias], 'Could not resolve to a Repository.');
      continue;
    }
    const commit = (sha: string | null, at: string): Json | null =>
      may(caller, repo, 'checks', 'read')
        ? checksOf(repo, sha)
        : refuse('FORBIDDEN', [alias, at], 'Resource not accessible by personal access token');
    const found: Json = {
      id: `node-${repo.id}`,
      nameWithOwner: repo.name,
      defaultBranchRef: { name: repo.git.defaultBranch },
      issues: newestOf(repo.issues.filter((issue) => !isPull(issue))),
      pullRequests: newestOf(repo.issues.filter(isPull)),
    };
    if (field.includes('branch: '))
      found.branch = { target: commit(repo.git.resolve('HEAD'), 'branch') };
    for (const [, at = '', number] of field.matchAll(/(\w+): pullRequest\(number: (\d+)\)/g)) {
      const issue = repo.issues.filter(isPull).find((one) => one.number === Number(number));
      found[at] = issue
        ? {
            state: issue.pull.merge ? 'MERGED' : issue.closedAt ? 'CLOSED' : 'OPEN',
            updatedAt: issue.updatedAt,
            baseRefName: issue.pull.base,
            mergeable: MERGEABLE[`${mergeabilityOf(repo, issue)}`],
            commits: { nodes: [{ commit: commit(issue.pull.headCommit, at) }] },
          }
        : refuse('NOT_FOUND', [alias, at], 'Could not resolve to a PullRequest.');
    }
    data[alias] = found;
  }
  return errors.length > 0 ? { data, errors } : { data };
}

function newestOf(issues: Issue[]): Json {
  const sorted = issues.toSorted((one, other) => one.updatedAt.localeCompare(other.updatedAt));
  return { nodes: sorted.slice(-1).map(({ id, updatedAt }) => ({ id: `node-${id}`, updatedAt })) };
}

function checksOf({ ci }: Repository, oid: string | null): Json {
  const suites = ci.runs.filter(({ sha }) => sha === oid).map((run) => ci.jobsOf(run));
  const statuses = ci.statuses.filter(({ sha }) => sha === oid);
  const byState = Map.groupBy(suites.flat(), (job) => job.conclusion ?? 'in_progress');
  const checkRunCountsByState = [...byState].map(([state, { length: count }]) => ({
    state: state.toUpperCase(),
    count,
  }));
  const contexts = statuses.map(({ state, updatedAt }) => ({
    state: state.toUpperCase(),
    createdAt: updatedAt,
  }));
  return {
    oid,
    status: contexts.length > 0 ? { contexts } : null,
    checkSuites: {
      nodes: suites.map((jobs) => ({
        updatedAt: jobs
          .map((job) => job.updatedAt)
          .sort()
          .at(-1),
      })),
    },
    statusCheckRollup:
      suites.length + contexts.length > 0 ? { contexts: { checkRunCountsByState } } : null,
  };
}
