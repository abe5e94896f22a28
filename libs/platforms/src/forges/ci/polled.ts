import type { Round } from '../../contract/polling.js';
import type { SeenRepository } from '../activity.js';
import type { Check, PullSnapshot, RepositoryReader } from '../repository-reader.js';
import { checksVersion, isUndecided, verdictOf, type CiSettings } from './verdict.js';

export const POLLED_BRANCH = 'polled branch';

export interface CiPoll {
  round: Round;
  reader: RepositoryReader;
  repository: SeenRepository;
  ciSettings: CiSettings;
}

/**
 * Gives `offer` a version that changes whenever the engine should read a watched pull request for
 * itself. Returns whether its checks are settled.
 */
export async function pollPull(
  poll: CiPoll,
  { thread, conflicts, active }: PullSnapshot & { active: boolean },
  offer: (version: unknown) => Promise<void>,
): Promise<boolean> {
  const { state, headCommit, closedAt, baseBranch } = thread.pullRequest;
  const checks =
    active && state === 'open' ? await poll.reader.readChecks(headCommit, thread.number) : [];
  await offer([
    state,
    closedAt,
    headCommit,
    baseBranch,
    active && conflicts,
    checksVersion(checks, poll.ciSettings),
  ]);
  return areSettled(poll, checks);
}

/**
 * Stores an event if the default branch has failed a check since the repository was set up. Returns
 * whether its checks are settled.
 */
export async function pollDefaultBranch(poll: CiPoll): Promise<boolean> {
  const { round, reader, repository, ciSettings } = poll;
  const branch = repository.default_branch ?? '';
  const sha = await reader.headOf(branch);
  const checks = sha ? await reader.readChecks(sha) : [];
  if (verdictOf(checks, ciSettings)?.some(({ endedAt }) => new Date(endedAt ?? 0) >= round.since))
    await round.offer(
      `${POLLED_BRANCH} ${repository.id} ${checksVersion(checks, ciSettings)}`,
      () => ({
        name: POLLED_BRANCH,
        body: Buffer.from(JSON.stringify({ repository, checked: { sha, branches: [branch] } })),
      }),
    );
  return areSettled(poll, checks);
}

function areSettled({ round, ciSettings }: CiPoll, checks: Check[]): boolean {
  const isWaiting = isUndecided(checks, ciSettings);
  if (isWaiting) round.pollAgain();
  return !isWaiting;
}
