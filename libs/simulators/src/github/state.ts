import type { BareRepository } from './git.js';

export interface User {
  id: number;
  login: string;
  type: 'User' | 'Bot';
  token: string;
}

export interface Comment {
  id: number;
  user: User;
  body: string;
  createdAt: string;
  updatedAt: string;
}

export interface InlineComment extends Comment {
  reviewId: number;
  inReplyTo: number | undefined;
  path: string;
  line: number;
  hunk: string;
  commit: string;
}

export interface Review extends Comment {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED';
  commit: string;
}

export interface Pull {
  head: string;
  base: string;
  /** The owner of the fork that the head is in. Its branches are under refs/forks/. */
  fork: User | null;
  headCommit: string;
  baseCommit: string;
  merge: { by: User; commit: string } | null;
  draft?: boolean;
  /** Branch protection is not yet satisfied, so auto-merge has something to wait for. */
  awaitsRequirements?: boolean;
  autoMerge?: { by: User; method: string };
  reviewers: User[];
  reviews: Review[];
  inline: InlineComment[];
}

export interface Issue extends Comment {
  number: number;
  title: string;
  closedAt: string | null;
  locked: boolean;
  comments: Comment[];
  pull: Pull | null;
}

export type PullIssue = Issue & { pull: Pull };

export interface Repository {
  id: number;
  name: string;
  /** The simulator's address, which every link starts with. */
  origin: string;
  writers: Set<User>;
  issues: Issue[];
  git: BareRepository;
}

export const DEFAULT_BRANCH = 'main';

/** GitHub's times are whole seconds. */
export function now(): string {
  return new Date().toISOString().replace(/\.\d+/, '');
}

export function isPull(issue: Issue): issue is PullIssue {
  return issue.pull !== null;
}

export function headRef({ fork, head }: Pick<Pull, 'fork' | 'head'>): string {
  return fork ? `refs/forks/${fork.login}/${head}` : `refs/heads/${head}`;
}

/** Open pull requests follow their branches. */
export function followBranches({ issues, git }: Repository): void {
  for (const issue of issues.filter(isPull).filter(({ closedAt }) => !closedAt)) {
    const { pull } = issue;
    const head = git.resolve(headRef(pull)) ?? pull.headCommit;
    if (head === pull.headCommit) continue;
    git.run('update-ref', `refs/pull/${issue.number}/head`, head);
    pull.headCommit = head;
    issue.updatedAt = now();
  }
}
