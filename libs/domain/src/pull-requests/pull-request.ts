import type { Sender } from '../intake/trigger.js';
import type { TicketState } from '../tickets/state.js';
import type { Tie } from '../tickets/ticket.js';

/** A pull request as the forge last described it. Times are ISO 8601, in UTC. */
export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  author: Sender | null;
  headBranch: string;
  headCommit: string;
  baseBranch: string;
  fromFork: boolean;
  updatedAt: string;
  closedAt: string | null;
}

export function tiedPullRequests({ following }: TicketState, tie: Tie): PullRequest[] {
  return following.flatMap(({ subscription, thread }) =>
    subscription.tie === tie &&
    !subscription.contextOnly &&
    !subscription.spent &&
    thread.pullRequest
      ? [thread.pullRequest]
      : [],
  );
}

/** The pull requests that decide how a Ticket ends: those it opened, or else those it follows. */
export function decidingPullRequests(state: TicketState): PullRequest[] {
  const opened = tiedPullRequests(state, 'opened');
  return opened.length > 0 ? opened : tiedPullRequests(state, 'followed');
}
