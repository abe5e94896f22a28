import { z } from 'zod';
import { sameRepository } from '#domain';
import type { Fingerprint, Round } from '../../contract/polling.js';
import { digest } from '../../forges/digest.js';
import type { GitHubApi, Repo } from '../api/api.js';
import { githubSettings } from '../settings.js';

/** GitHub ends a query after ten seconds. One of this size costs one point of its own quota. */
const REPOSITORIES_IN_A_QUERY = 25;

const NEWEST =
  '(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { id updatedAt } }';
/** A suite's time shows a rerun, and a workflow that could not start. */
const CHECKS = `fragment Checks on Commit {
  oid
  status { contexts { state createdAt } }
  checkSuites(last: 20) { nodes { updatedAt } }
  statusCheckRollup { contexts(last: 1) { checkRunCountsByState { state count } } }
}`;

const pullShape = z.looseObject({ mergeable: z.string() });
const replyShape = z.object({
  data: z.record(z.string(), z.record(z.string(), z.unknown()).nullable()),
  errors: z.array(z.object({ path: z.array(z.unknown()).min(1) })).default([]),
});

export interface Subject {
  repo: Repo;
  /** These are the numbers of the pull requests that open Tickets follow. */
  pulls: number[];
  observesBranch: boolean;
}

/** Asks GitHub's GraphQL API for enough of each repository to tell whether it has changed. */
export async function readFingerprints(
  api: GitHubApi,
  names: string[],
  { settings, memory }: Pick<Round, 'settings' | 'memory'>,
): Promise<Map<string, Fingerprint>> {
  const followed = await memory.followedPulls();
  const subjects = names.map((name) => ({
    repo: api.repo(name),
    pulls: followed.flatMap((one) => (sameRepository(one.repository, name) ? one.number : [])),
    observesBranch: githubSettings.observesBranchCi(settings, name),
  }));
  return fingerprintsOf(api, subjects);
}

export async function fingerprintsOf(
  api: GitHubApi,
  subjects: Subject[],
): Promise<Map<string, Fingerprint>> {
  // An App has a token for each owner.
  const groups = Map.groupBy(subjects, ({ repo }) => api.isApp && repo.where.owner);
  const found: [string, Fingerprint][] = [];
  const failures: unknown[] = [];
  // One owner who has not installed the App must not cost the others their fingerprints.
  for (const group of groups.values())
    while (group.length > 0)
      await ask(group.splice(0, REPOSITORIES_IN_A_QUERY)).then(
        (some) => found.push(...some),
        (error: unknown) => failures.push(error),
      );
  if (found.length === 0 && failures.length > 0) throw failures[0];
  return new Map(found);
}

/** A repository is left out if GitHub refuses any part of it. */
async function ask(subjects: Subject[]): Promise<[string, Fingerprint][]> {
  const reply = await subjects[0]?.repo.client.graphql(queryFor(subjects)).then(
    (data) => ({ data }),
    (error: unknown) => {
      // The error has the rest of the reply, if only some fields were refused.
      if (!replyShape.safeParse(error).success) throw error;
      return error;
    },
  );
  const { data, errors } = replyShape.parse(reply);
  return subjects.flatMap(({ repo, pulls }, index) => {
    const found = data[`r${index}`];
    if (!found || errors.some(({ path }) => path[0] === `r${index}`)) return [];
    const fingerprint: Fingerprint = {
      repository: digest([found.id, found.nameWithOwner, found.defaultBranchRef]),
      items: digest([found.issues, found.pullRequests]),
      branch: digest(found.branch ?? null),
    };
    for (const number of pulls) {
      // After each push to the base, whether it merges is unknown for a while.
      const { mergeable, ...pull } = pullShape.parse(found[`p${number}`]);
      fingerprint[`#${number}`] = digest([pull, mergeable === 'CONFLICTING']);
    }
    return [[repo.name, fingerprint] as const];
  });
}

export function queryFor(subjects: Subject[]): string {
  const fields = subjects.map(({ repo: { where }, pulls, observesBranch }, index) => {
    const followed = pulls.map(
      (number) =>
        `p${number}: pullRequest(number: ${number}) { state updatedAt baseRefName mergeable commits(last: 1) { nodes { commit { ...Checks } } } }`,
    );
    return `r${index}: repository(owner: ${JSON.stringify(where.owner)}, name: ${JSON.stringify(where.repo)}) {
      id nameWithOwner defaultBranchRef { name } issues${NEWEST} pullRequests${NEWEST}
      ${observesBranch ? 'branch: defaultBranchRef { target { ...Checks } }' : ''} ${followed.join(' ')}
    }`;
  });
  const query = `query Fingerprints {\n${fields.join('\n')}\n}`;
  // A query may not have a fragment that it does not use.
  return query.includes('...Checks') ? `${query}\n${CHECKS}` : query;
}
