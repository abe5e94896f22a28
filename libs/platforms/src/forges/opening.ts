import type { PullRequestThread } from '#contracts';
import type { PullRequestDraft } from '../contract/forge.js';
import { statusOf } from '../contract/statuses.js';

/** Does `ensureOpen`. The forge answers `conflict` for a second open pull request from one branch. */
export async function findOrOpen(
  { wasDeliveredBy }: PullRequestDraft,
  fromBranch: () => Promise<PullRequestThread[]>,
  create: () => Promise<PullRequestThread>,
  conflict = 409,
): Promise<PullRequestThread> {
  const isOpen = ({ pullRequest }: PullRequestThread): boolean => pullRequest.state === 'open';
  const earlier = await fromBranch();
  const open = earlier.find(isOpen);
  if (open) return open;
  for (const closed of earlier) if (await wasDeliveredBy(closed)) return closed;

  try {
    return await create();
  } catch (error) {
    // After an outage, it may have been created all the same.
    const existing =
      [conflict, undefined].includes(statusOf(error)) && (await fromBranch()).find(isOpen);
    if (!existing) throw error;
    return existing;
  }
}
