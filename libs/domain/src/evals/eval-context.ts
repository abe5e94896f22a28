import type { Answer } from '../answer.js';
import type { PullRequestFacts } from '../reviews/subject.js';
import type { Resumable } from '../tickets/resume.js';
import type { Change } from '../types/change.js';
import type { Decision, Eval } from '../types/eval.js';
import type { Notebook } from '../types/lesson.js';
import type { RequesterLoad } from '../types/requester.js';
import type { Thread } from '../types/thread.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Trigger } from '../types/trigger.js';

export interface EvalContext {
  evaluation: Eval;
  thread: Thread;
  batch: Trigger[];
  /** An attach or a stop names this Ticket. It is null if there is no such Ticket. */
  named: TicketState | null;
  /** This is set if the Thread can resume the named Ticket. */
  resumable: Resumable | null;
  threadHasTicket: boolean;
  /** The Thread can ask for work in these repositories. */
  repositories: string[];
  /** Lists those whom the proposal could give another open Ticket. */
  requesters: RequesterLoad[];
  /** This is null unless work is being accepted, in a repository that has pull requests. */
  pullRequest: PullRequestFacts | null;
  newTicketId: number | null;
  /** A proposal that spans repositories needs this. */
  spanning?: Spanning;
  /** These Tickets are linked to the named one. They are read only for a stop that includes them. */
  linked?: TicketState[];
  /** A proposal to remember something needs this, of the repository that it is for. */
  notebook?: Notebook;
}

export interface Spanning {
  /** Lists which of the repositories that were named each sender may direct work in, from here. */
  permits: { senderId: string; named: string; repository: string }[];
  /** There is an unused id for each part. */
  ticketIds: number[];
}

/** Says how a Decision differs from its proposal, and what else must be stored. */
export type ActionResult = Answer<{ decision?: Partial<Decision>; changes: Change[] }>;

export type CitedTriggers = [Trigger, ...Trigger[]];
