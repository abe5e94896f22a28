import type { BareRepository } from '../git.js';

export const ROLES = { guest: 10, reporter: 20, developer: 30, maintainer: 40 } as const;
export type Role = keyof typeof ROLES;

export interface User {
  id: number;
  login: string;
  token: string;
  scopes: string[];
  /** The day on which the token stops working. */
  expiresAt: string | null;
  isBlocked?: boolean;
}

export interface Position {
  base_sha: string;
  start_sha: string;
  head_sha: string;
  position_type: 'text';
  old_path: string;
  new_path: string;
  old_line?: number | null;
  new_line?: number | null;
}

export interface Note {
  id: number;
  user: User;
  body: string;
  createdAt: string;
  updatedAt: string;
  discussionId: string;
  /** It is in a thread, and is not a lone comment. */
  isThreaded?: boolean;
  system?: boolean;
  internal?: boolean;
  position?: Position;
  /** Drafts that were published together share this. */
  reviewId?: number;
  resolvedBy?: User;
  thumbsDown?: User;
}

export interface ResourceEvent {
  id: number;
  user: User;
  createdAt: string;
  /** This is the label that was added, or the new state. */
  value: string;
}

export interface Version {
  id: number;
  head: string;
  base: string;
  start: string;
  createdAt: string;
}

interface Draft {
  id: number;
  user: User;
  body: string;
  position?: Position;
}

export interface Merge {
  source: Project;
  sourceBranch: string;
  targetBranch: string;
  /** The newest comes first. */
  versions: [Version, ...Version[]];
  reviewers: Map<User, 'unreviewed' | 'requested_changes'>;
  approvers: Set<User>;
  drafts: Draft[];
  autoMerge?: { by: User; squash: boolean };
  /** It holds the two commits that were last checked for conflicts, and the result once there is one. */
  check?: { of: string; isClean?: boolean };
}

/** This is an issue, or a merge request if it has `merge`. */
export interface Item {
  id: number;
  iid: number;
  project: Project;
  user: User;
  title: string;
  description: string;
  state: 'opened' | 'closed' | 'merged';
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  confidential: boolean;
  labels: string[];
  assignees: User[];
  notes: Note[];
  labelEvents: ResourceEvent[];
  stateEvents: ResourceEvent[];
  merge?: Merge;
}

export type MergeRequest = Item & { merge: Merge };

export interface Job {
  id: number;
  name: string;
  status: 'pending' | 'success' | 'failed' | 'canceled' | 'manual';
  /** An outside CI has set it, or it triggers `downstream`, or else a runner runs it. */
  isExternal?: boolean;
  downstream?: Pipeline;
  allowFailure?: boolean;
  log?: string;
  updatedAt: string;
}

export interface Pipeline {
  id: number;
  project: Project;
  sha: string;
  ref: string;
  source: 'push' | 'merge_request_event' | 'parent_pipeline';
  /** Only the newest attempt at each job is kept. */
  jobs: Job[];
  yamlErrors?: string;
}

export interface Project {
  id: number;
  path: string;
  formerPaths: string[];
  isPrivate: boolean;
  archived: boolean;
  hasIssues: boolean;
  /** The Free tier keeps only the first reviewer of a merge request. */
  isFree: boolean;
  requiredApprovals: number;
  git: BareRepository;
  labels: string[];
  items: Item[];
  /** The newest comes first. */
  pipelines: Pipeline[];
  uploads: Map<string, Buffer>;
}

/** This is what the simulator's parts share. */
export interface Site {
  readonly url: string;
  readonly users: User[];
  readonly projects: Project[];
  /** Every quick action that has been run is listed here, as `login /command`. */
  readonly quickActions: string[];
  nextId(): number;
  /** Returns the level of a user's highest role in a project or a group above it, or 0. */
  levelOf(user: User | undefined, project: Project): number;
  emit(event: string, payload: object): void;
}

/** Describes who does something, and where. */
export interface Actor {
  site: Site;
  user: User;
}

export function now(): string {
  return new Date().toISOString();
}

export function isMergeRequest(item: Item): item is MergeRequest {
  return item.merge !== undefined;
}

export function openMergeRequests({ items }: Project): MergeRequest[] {
  return items.filter(isMergeRequest).filter(({ state }) => state === 'opened');
}

export function headOf({ merge }: MergeRequest): string {
  return merge.versions[0].head;
}

export function isDraft({ title }: Item): boolean {
  return /^(\[draft\]|\(draft\)|draft:)/i.test(title);
}

export function tipOf({ git }: Project, branch: string): string | null {
  return git.resolve(`refs/heads/${branch}`);
}

/** GitLab has refused a request, with this status and this body. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly body: object = { message },
  ) {
    super(message);
  }
}

export function found<Value>(value: Value | null | undefined, what = ''): Value {
  if (value == null) throw new Refusal(404, what ? `404 ${what} Not Found` : '404 Not found');
  return value;
}
