import type { PullRequest } from '../pull-requests/pull-request.js';

/** One lasting discussion. Its id survives a rename of the repository. */
export interface Thread {
  id: string;
  source: string;
  /** For a chat, where its work goes by default; empty if it has no default. */
  repository: string;
  /** 0 unless it is an issue or a pull request. */
  number: number;
  /** A request comes through the admin API. A branch is one commit's failing CI, where nobody talks. */
  kind: 'issue' | 'pull-request' | 'chat' | 'request' | 'branch';
  title: string;
  url: string;
  /** The newest fresh read, for a pull request that has had one. */
  pullRequest: PullRequest | null;
}

/** Events arrive out of order, so a read that is older than the stored one never replaces it. */
export function updateThread(stored: Thread, seen: Thread): Thread {
  const [old, fresh] = [stored.pullRequest, seen.pullRequest];
  const stale =
    !fresh || (old !== null && (old.state === 'merged' || old.updatedAt > fresh.updatedAt));
  return { ...seen, pullRequest: stale ? old : fresh };
}

export function sameRepository(one: string, other: string): boolean {
  // A local repository is named by its path, in which case matters.
  return one.startsWith('/') ? one === other : one.toLowerCase() === other.toLowerCase();
}
