import type { MaybeExplained } from './reason.js';
import type { TicketKind } from './ticket-kind.js';

export const TARGETS = ['specified', 'standard', 'undetermined'] as const;

/**
 * Holds the Router's findings on work that nobody asked the agent for. Code draws the conclusion.
 */
export interface Assessment {
  verdicts: { rule: string; matches: boolean; reason: string }[];
  /** Quotes what shows that somebody wants it implemented. It is null if nothing does. */
  evidence: string | null;
  /** Says whether the result was specified, follows an existing standard, or is undetermined. */
  target: (typeof TARGETS)[number];
  designDecisionOpen: boolean;
}

/** Describes the share of a request that falls in one repository. */
export interface Part {
  repository: string;
  title: string;
  scope: string;
}

/** Describes what the Router proposes for some of a batch's Triggers. */
export type Proposal = { triggerIds: string[]; reason: string } & (
  | {
      action: 'accept';
      title: string;
      shortName: string;
      scope: string;
      language: string;
      message: string;
      /** Names the repository if the Thread has none, as a chat may not. */
      repository?: string;
      planFirst?: boolean;
      /** The work is a change, unless this says otherwise. */
      kind?: TicketKind;
      /** Names the pull request that the work is about, if the Thread is not that one. */
      pullRequest?: number;
      /** The request also needs this work, in other repositories. */
      also?: Part[];
      assessment?: Assessment;
    }
  | { action: 'attach'; ticketId: number; message: string }
  | { action: 'stop' | 'status'; ticketId: number; withLinked?: boolean }
  | { action: 'remember'; lessons: string[]; language: string; repository?: string }
  | { action: 'answer'; message: string; asks?: boolean }
  | { action: 'ignore'; assessment?: Assessment }
);

export type Acceptance = Extract<Proposal, { action: 'accept' }>;

export interface Decision extends MaybeExplained {
  /**
   * The host turns a proposal into `refuse` when the sender may not have the work. A `would-accept`
   * later becomes `accept` or `dismissed` by an operator's choice, or `superseded` by events.
   */
  action: Proposal['action'] | 'would-accept' | 'dismissed' | 'superseded' | 'refuse';
  triggerIds: string[];
  ticketId: number | null;
  /** These Tickets were opened along with that one, or stopped along with it. */
  linkedIds?: number[];
  assessment?: Assessment;
  /** Describes the work that was accepted, or would have been. */
  work?: { title: string; scope: string };
  /** A `would-accept` keeps what else its Ticket would need. An earlier release did not. */
  draft?: {
    shortName: string;
    language: string;
    message: string;
    repository?: string;
    planFirst?: boolean;
  };
  /** This sender was asked a question, so their next message counts as a request. */
  asked?: string;
}

/**
 * An Eval is one judgement of a Thread's waiting Triggers. It is decided when each of them has a
 * Decision.
 */
export interface Eval {
  id: number;
  threadId: string;
  triggerIds: string[];
  /** An Eval has the strength of its strongest Trigger. */
  strength: 'explicit' | 'inferred';
  decisions: Decision[];
  policyVersion: number;
  timeouts: number;
  /**
   * This is null while the Eval runs. If the Policy changes meanwhile, it is `requeued` and a new
   * Eval takes its Triggers.
   */
  outcome: 'decided' | 'unavailable' | 'requeued' | null;
  startedAt: Date;
  endedAt: Date | null;
}
