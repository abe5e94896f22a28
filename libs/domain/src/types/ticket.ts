import type { BranchRecord } from './branch.js';
import type { Budget } from './budget.js';
import type { DescriptionRecord } from './description.js';
import type { OwedReply } from './message.js';
import type { ReasonCode } from './reason.js';
import type { Plan } from './plan.js';
import type { Question, ReportStatus } from './report.js';
import type { TicketKind } from './ticket-kind.js';
import type { Sender } from './trigger.js';

/** A Mandate is the stored authority for a Ticket. */
export interface Mandate {
  scope: string;
  requester: Sender & { source: string };
  strength: 'explicit' | 'inferred';
  /** Says why the Gate admitted the request. */
  basis: string;
  basisCodes?: ReasonCode[] | null;
  /** Inferred work matched these rules. */
  rules: string[];
  /** This operator accepted work that was only observed, so it needs neither the mode nor a rule. */
  acceptedBy?: string;
  policyVersion: number;
  evalId: number;
  /** The requester wants to approve a plan before anything is pushed. */
  planFirst?: boolean;
  /** This is set if a schedule asked for the work, so that nobody is waiting to hear of it. */
  schedule?: { name: string; budget?: Budget };
  /** The same request opened these Tickets, each in another repository. */
  linked?: number[];
  /** This is set if the request is on an issue or a pull request of another repository. */
  askedIn?: string;
}

export const STAGE_LABELS = {
  undelivered: 'Input undelivered',
  answer: 'Awaiting answer',
  review: 'Awaiting review',
  blocked: 'Blocked',
  failed: 'Failed',
  queued: 'Queued',
  idle: 'Waiting for a Trigger',
  working: 'Working',
} as const;

export type Stage = keyof typeof STAGE_LABELS;

export const OUTCOMES = ['completed', 'dropped', 'stopped', 'merged', 'closed'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A plain yes to the open question lets the Ticket's commands reach these hosts. */
export interface HostRequest {
  hosts: string[];
  /** The question was posted in these Threads. */
  threadIds: string[];
  askedAt: string;
}

export interface OpenQuestion extends Question {
  personWroteSince: boolean;
  hostRequest?: HostRequest;
  /** A plain yes approves this revision of the plan. */
  planRevision?: number;
}

export interface Ticket {
  id: number;
  kind: TicketKind;
  title: string;
  shortName: string;
  repository: string;
  branch: string;
  /**
   * This is the first epoch on the current branch. Older directories and checkpoints hold work that
   * was merged.
   */
  branchSince: number;
  /** Lists the latest commits that the Ticket pushed, or was about to push. */
  pushed: string[];
  pushedInEpoch: number | null;
  /** This is null until the first turn has read the remote. */
  remote: BranchRecord | null;
  /** The Executor has said that these may stay undelivered. */
  scratch: string[];
  /** The Ticket has worked on code from a fork. */
  untrusted: boolean;
  /** The Ticket was unsubscribed from these Threads. */
  unfollowed: string[];
  /** People have let the Ticket's commands reach these hosts. */
  openedHosts: string[];
  plan: Plan | null;
  /** The Executor chose this command for the host to prove its work with. */
  check: string | null;
  proofCount: number;
  description: DescriptionRecord | null;
  /** The work on this branch has had its second look. */
  secondLookOn: string | null;
  language: string;
  /** These identify the request and its conversation, where results are posted. */
  triggerId: string;
  threadId: string;
  replyTo: string | null;
  mandate: Mandate;

  slot: 'none' | 'awaited' | 'held';
  slotPriority: 'person' | 'ordinary';
  slotSince: Date;
  /** This replica runs the Ticket, or ran it last and so has its directory. */
  replica: string | null;
  lease: string | null;
  /**
   * Counts the slot grants. Only the Executor of the newest may write, and only while it holds the
   * slot.
   */
  epoch: number;
  inputsAtGrant: number;
  /** Counts the unplanned recoveries since the last finished turn. */
  recoveries: number;

  /**
   * The Ticket may spend its budget this many times. It goes up by one each time a person says to
   * continue.
   */
  allowances: number;
  /** The Ticket has asked whether to continue, and only a person's message wakes it. */
  overBudget: boolean;
  /**
   * These count the wake-ups by CI and bots since a person last wrote, and say whether the Ticket
   * has asked for a person.
   */
  automaticWakeUps: number;
  askedForPerson: boolean;
  /** Holds the state from before a resume, until the resume changes something. */
  resumed: { outcome: Outcome; messageCount: number } | null;

  inputCount: number;
  reportCount: number;
  messageCount: number;
  /** Summarises the newest Report of the newest Assignment. */
  report: { status: ReportStatus; epoch: number; personWroteSince: boolean } | null;
  question: OpenQuestion | null;
  /** Identifies the last result that people were told about. */
  announced: string | null;
  debts: OwedReply[];
  /** A person has closed the issue that asked for the work. */
  withdrawn: boolean;
  /**
   * This is set while the Ticket is idle and owes a reply. It is woken once for that, at `until`.
   */
  grace: { until: string | null } | null;
  deliveryFailed: boolean;
  /** This is the next deadline: the end of the grace period, or of an Input's quiet period. */
  wakeAt: Date | null;

  stage: Stage | null;
  outcome: Outcome | null;
  createdAt: Date;
  updatedAt: Date;
  endedAt: Date | null;
}

/** An Assignment is one attempt at a Ticket. */
export interface Assignment {
  ticketId: number;
  number: number;
  cause: 'accepted' | 'recovery' | 'retry' | 'resume';
  /** A Retry can name a model to use instead of the Session's. */
  model: string | null;
  createdAt: Date;
  startedAt: Date | null;
  endedAt: Date | null;
  endReason: string | null;
}

/**
 * The Ticket either `opened` a pull request, or `followed` somebody else's on which the work was
 * requested.
 */
export type Tie = 'opened' | 'followed';

export interface Subscription {
  ticketId: number;
  threadId: string;
  contextOnly: boolean;
  tie: Tie | null;
  /**
   * The pull request was closed before the Ticket was resumed, so it no longer decides how the
   * Ticket ends.
   */
  spent: boolean;
  /** Holds the head and the verdict of the last CI result that was delivered. */
  ciSeen: string | null;
  /** The failed jobs of this head were run again. */
  rerunHead: string | null;
  createdAt: Date;
}
