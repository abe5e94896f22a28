import type { PullRequestThread } from '#contracts';
import type { FailedCheck, MergeFacts, PullRequestText, Sender } from '#domain';
import type { Reviews } from './reviews.js';

export interface Repository {
  defaultBranch: string;
  /** `authorization` is an HTTP header's value, for the host's git alone. */
  remote: { url: string; authorization: string | null };
  /** The agent's account there. */
  committer: { name: string; email: string };
  /** Null if the agent may push. Otherwise it tells the operator why not, and what to do. */
  cannotPush: string | null;
  /** Anyone who can reach the forge can read its code. */
  isPublic: boolean;
}

/** A place where repositories live. */
export interface Forge {
  /** The Source on which its issues are discussed. */
  readonly source: string;
  /** Where the files are that say what CI runs, with the repository's secrets. */
  readonly workflowPaths: string[];
  readonly pulls: PullRequests | null;
  readonly reviews: Reviews | null;
  repository(name: string): Promise<Repository>;
  /** The repository of this Forge that a submodule's URL in `parent` names, if it names one. */
  repositoryAt(url: string, parent: string): string | null;
  /** The cause and the way out, if git's output shows a refusal by one of this Forge's own rules. */
  explainRefusedPush(output: string): string | null;
}

/** Holds the parts of an open pull request that its author can change. */
export interface Description extends PullRequestText {
  draft: boolean;
  base: string;
}

export interface DescriptionSnapshot extends Description {
  headCommit: string;
}

export interface SearchResult {
  number: number;
  kind: 'issue' | 'pull-request';
  state: 'open' | 'closed' | 'merged';
  title: string;
  author: Sender;
}

export interface PullRequestDraft {
  repository: string;
  branch: string;
  base: string;
  title: string;
  body: string;
  draft?: boolean;
  /** Whether a pull request from the branch that is no longer open was for this very work. */
  wasDeliveredBy: (closed: PullRequestThread) => Promise<boolean>;
}

export interface AutoMerge {
  /** It is enabled for this commit alone. */
  headCommit: string;
  method: 'squash' | 'merge' | 'rebase';
}

/** A check is `waiting` when it can go no further without a person. */
export type CheckState = 'pending' | 'waiting' | 'passed' | 'failed' | 'cancelled';

/** Only a failure has a log, or says whether the base branch fails it too. */
export interface CheckReport extends FailedCheck {
  state: CheckState;
}

export interface CiReport {
  head: string;
  /** The newest attempt at each. */
  checks: CheckReport[];
}

export interface PullRequests {
  /** Matches the paths where a pull request template may be. */
  readonly templatePath: RegExp;
  /** People write this before a pull request's number. With `!`, an issue may have the same number. */
  readonly sign: '#' | '!';
  /** The Executor is offered only the tools that these allow. */
  readonly can: {
    /** It can run failed checks again. */
    rerun: boolean;
    /** It can merge once the requirements are met, and has a second account to do so as. */
    autoMerge: boolean;
    /** It can answer an inline comment in place. Otherwise answers go to the main conversation. */
    replyInline: boolean;
  };
  headRef(number: number): string;
  read(repository: string, number: number): Promise<PullRequestThread>;
  /** Those from one of the repository's own branches, in any state, newest first. */
  readFrom(repository: string, branch: string): Promise<PullRequestThread[]>;
  readCi(repository: string, number: number): Promise<CiReport>;
  /** Names the failed checks that now run again: not every CI can be asked. Throws if `head` is not the head. */
  rerunFailed(repository: string, number: number, head: string): Promise<string[]>;
  /** Safe to repeat: it gives the branch's open pull request as it is, or the closed one that had this work. */
  ensureOpen(draft: PullRequestDraft): Promise<PullRequestThread>;
  readDescription(repository: string, number: number): Promise<DescriptionSnapshot>;
  /** The texts are sent as they are, since they may hold a person's edits. */
  edit(repository: string, number: number, changes: Partial<Description>): Promise<void>;
  /** Adds those that the repository has, in any letter case, and returns the others. */
  ensureLabels(repository: string, number: number, names: string[]): Promise<string[]>;
  /** Someone who has reviewed already is asked only with `again`. False if they cannot be asked. */
  ensureReviewRequested(
    repository: string,
    number: number,
    reviewer: string,
    options?: { again?: boolean },
  ): Promise<boolean>;
  /** Finds up to `limit` each of the issues and pull requests, in any state, that have all these words. */
  search(repository: string, words: string[], limit: number): Promise<SearchResult[]>;
  mergeFacts(repository: string, number: number): Promise<MergeFacts>;
  enableAutoMerge(
    repository: string,
    number: number,
    how: AutoMerge,
  ): Promise<'enabled' | 'merged'>;
  /** For every open pull request from the branch. True if one had it enabled. */
  ensureNoAutoMerge(repository: string, branch: string): Promise<boolean>;
}
