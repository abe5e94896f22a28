import type { PullRequestThread } from '#contracts';

export interface Repository {
  defaultBranch: string;
  /** `authorization` is an HTTP header's value, for the host's git alone. */
  remote: { url: string; authorization: string };
  committer: { name: string; email: string };
  writable: boolean;
}

export interface PullRequestDraft {
  repository: string;
  branch: string;
  base: string;
  title: string;
  body: string;
}

/** A place where repositories and pull requests live. */
export abstract class Forge {
  /** Matches the paths where a pull request template may be. */
  abstract readonly templatePath: RegExp;
  abstract repository(name: string): Promise<Repository>;
  abstract pullRequestRef(number: number): string;
  abstract readPullRequest(repository: string, number: number): Promise<PullRequestThread>;
  /** Adopts and updates the branch's open pull request if it has one, so it is safe to repeat. */
  abstract ensurePullRequest(draft: PullRequestDraft): Promise<PullRequestThread>;
  /** Asks only someone who has been neither asked nor heard from. False if they cannot be asked. */
  abstract ensureReviewRequested(
    repository: string,
    number: number,
    reviewer: string,
  ): Promise<boolean>;
}
