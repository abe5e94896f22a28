import type { PullRequestThread } from '#contracts';
import type { CheckState } from '../contract/forge.js';

/** The newest attempt at one check of a commit. */
export interface Check {
  /** It differs from one attempt to the next. */
  attempt: string;
  name: string;
  state: CheckState;
  url: string;
  /** What the check itself said. */
  summary: string;
  endedAt: string | null;
  /** Set if the forge ran the check itself, and so has its log. */
  openLog?: () => Promise<ReadableStream<Uint8Array> | null>;
}

export interface PullSnapshot {
  thread: PullRequestThread;
  /** It is false too while the forge is still working that out. */
  conflicts: boolean;
}

/** What the code that forges share needs to read from one repository. */
export interface RepositoryReader {
  readonly source: string;
  /** As `formatRepository` writes it. */
  readonly name: string;
  /** Null if the agent cannot see the repository. */
  describe(): Promise<{ id: number; defaultBranch: string; url: string } | null>;
  readPull(number: number): Promise<PullSnapshot>;
  headOf(branch: string): Promise<string | null>;
  /** The commits that lead up to `head`, newest first. */
  recentCommits(head: string, count: number): Promise<string[]>;
  /** This is false while what is left of the quota is kept for answering people. */
  hasSpareQuota?(): Promise<boolean>;
  /** `pull` is given if the commit is that pull request's head, whose CI may have run on another commit. */
  readChecks(sha: string, pull?: number): Promise<Check[]>;
}
