import { addInput } from '../follow-ups/input.js';
import { update } from '../tickets/state.js';
import type { BranchRecord } from '../types/branch.js';
import type { TicketState } from '../types/ticket-state.js';

/**
 * Says whether a person's follow-up woke the Ticket, and nothing that the forge has reported suggests
 * that the remote has changed since it was last read.
 */
export function expectsNoNews({ ticket: { remote }, following, unanswered }: TicketState): boolean {
  const waking = unanswered.filter(({ wakes }) => wakes);
  const isFollowUp =
    waking.length > 0 &&
    waking.every(({ kind, trust }) => kind === 'follow-up' && trust === 'person');
  if (!isFollowUp || !remote) return false;
  return (
    remote.pull === null ||
    following.some(
      ({ thread: { pullRequest: pull } }) =>
        pull?.number === remote.pull?.number &&
        pull?.state === 'open' &&
        pull.headCommit === remote.tip &&
        pull.baseBranch === remote.base,
    )
  );
}

/**
 * Stores `news` together with the record, so that the Executor is told even if its replica dies.
 */
export function noteBranch(
  state: TicketState,
  { record, ownBranch, news }: { record: BranchRecord; ownBranch: string; news?: string },
  now: Date,
): TicketState {
  const noted = update(state, { remote: record, branch: ownBranch });
  return news
    ? addInput(noted, { kind: 'remote', trust: 'host', wakes: false, text: news }, now)
    : noted;
}
