import type { TicketState } from '../tickets/state.js';
import { tiedPullRequests } from './pull-request.js';

/** Where a Ticket's commits go. */
export interface Target {
  branch: string;
  base: string;
  /** Somebody else's pull request that the work was asked for on. */
  follows: number | null;
  /** Why nothing can be pushed, if that is so. */
  unpushable: string | null;
}

export function targetOf(state: TicketState, defaultBranch: string): Target {
  const { branch } = state.ticket;
  const [followed] = tiedPullRequests(state, 'followed');
  if (!followed) return { branch, base: defaultBranch, follows: null, unpushable: null };

  const on = { base: followed.baseBranch, follows: followed.number };
  if (followed.fromFork) return { ...on, branch, unpushable: 'the pull request comes from a fork' };
  if (followed.headBranch === defaultBranch)
    return { ...on, branch, unpushable: 'the pull request comes from the default branch' };
  return { ...on, branch: followed.headBranch, unpushable: null };
}
