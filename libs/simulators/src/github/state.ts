import type { Ci } from './checks.js';
import type { BareRepository } from '../git.js';

export interface User {
  id: number;
  login: string;
  type: 'User' | 'Bot';
  /** This is a classic token with the scopes `repo` and `workflow`. */
  token: string;
  /** These are public SSH keys, as in a `.pub` file. */
  signingKeys: string[];
  /** Copilot's review comments have a different login from its reviews. */
  inlineLogin?: string;
}

export interface Organization {
  id: number;
  login: string;
  members: Set<User>;
  /** If the organization enforces SAML, these users have authorized their tokens for it. */
  singleSignOn?: Set<User>;
}

export interface Comment {
  id: number;
  user: User;
  body: string;
  createdAt: string;
  updatedAt: string;
  /** Lists every version of an edited text, oldest first. A deleted version has no body. */
  revisions: { editor: User; body: string | null; at: string }[];
}

export interface InlineComment extends Comment {
  reviewId: number;
  inReplyTo: number | undefined;
  path: string;
  line: number;
  startLine: number | undefined;
  side: 'LEFT' | 'RIGHT';
  startSide: 'LEFT' | 'RIGHT' | undefined;
  hunk: string;
  commit: string;
  /** These two are set on the first comment of a thread. */
  resolvedBy?: User;
  thumbsDown?: number;
}

export interface Review extends Comment {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'PENDING';
  commit: string;
}

export interface Pull {
  head: string;
  base: string;
  /** This user owns the fork that the head is in. The fork's branches are under refs/forks/. */
  fork: User | null;
  headCommit: string;
  baseCommit: string;
  merge: { by: User; commit: string } | null;
  draft?: boolean;
  /** Branch protection is not yet satisfied, so auto-merge has something to wait for. */
  awaitsRequirements?: boolean;
  autoMerge?: { by: User; method: string };
  mergeability?: { of: string; clean?: boolean };
  reviewers: User[];
  reviews: Review[];
  inline: InlineComment[];
}

export interface IssueEvent {
  id: number;
  event:
    | 'assigned'
    | 'labeled'
    | 'closed'
    | 'reopened'
    | 'renamed'
    | 'removed_from_merge_queue'
    | 'review_requested'
    | 'ready_for_review';
  actor: User;
  rename?: { from: string; to: string };
  assignee?: User;
  reviewer?: User;
  label?: string;
  createdAt: string;
}

export interface Issue extends Comment {
  number: number;
  title: string;
  closedAt: string | null;
  locked: boolean;
  labels: string[];
  assignees: User[];
  events: IssueEvent[];
  comments: Comment[];
  pull: Pull | null;
}

export type PullIssue = Issue & { pull: Pull };

export interface Repository {
  id: number;
  name: string;
  formerNames: string[];
  /** Only its writers can see a private repository. */
  private: boolean;
  /** This is null for a user's repository. */
  organization: Organization | null;
  /** This is the simulator's address, which every link starts with. */
  origin: string;
  writers: Set<User>;
  issues: Issue[];
  /** Maps the number of each deleted or transferred issue to what became of it. */
  removedIssues: Map<number, 'deleted' | { url: string }>;
  git: BareRepository;
  pushedAt?: string;
  /** Holds the Git LFS objects, keyed by SHA-256. */
  lfs: Map<string, Buffer>;
  /** A ruleset requires signed commits on these. `~ALL` stands for every branch. */
  signedBranches: string[];
  labels: string[];
  ci: Ci;
  /** Sends a webhook, with the repository and the sender added. The default sender is CI. */
  emit: (event: string, payload: object, sender?: User) => void;
}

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

export function openPulls({ issues }: Repository): PullIssue[] {
  return issues.filter(isPull).filter(({ closedAt }) => !closedAt);
}
