import { handOver } from '../follow-ups/deliver.js';
import { sameRepository } from '../intake/thread.js';
import { oweReply } from '../messages/owed-replies.js';
import { say } from '../messages/message.js';
import type { Subject } from '../reviews/subject.js';
import { branchOf, shortNameOf } from '../tickets/short-name.js';
import { subscribe } from '../tickets/state.js';
import type { Acceptance, Eval } from '../types/eval.js';
import type { Context } from '../types/policy.js';
import type { Thread } from '../types/thread.js';
import type { TicketState } from '../types/ticket-state.js';
import type { Assignment, Ticket } from '../types/ticket.js';
import type { CitedTriggers } from './eval-context.js';

interface NewTicket {
  id: number;
  evaluation: Eval;
  thread: Thread;
  /** The Mandate is based on the first of these. */
  cited: CitedTriggers;
  repository: string;
  subject: Subject;
  /** Inferred work matched these rules. */
  rules: string[];
  /** The request opens these Tickets too. Only the first of them all acknowledges it. */
  linked?: number[];
}

/** Opens a Ticket, with its Mandate, Subscription, first Assignment and acknowledgement. */
export function accept(newTicket: NewTicket, proposal: Acceptance, context: Context): TicketState {
  const { id, evaluation, thread, repository, cited, rules, subject, linked = [] } = newTicket;
  const { now } = context;
  const [request] = cited;
  const isScheduled = thread.kind === 'schedule';
  const shortName = shortNameOf(proposal.shortName, id);
  const ticket: Ticket = {
    id,
    kind: subject.kind,
    title: proposal.title,
    shortName,
    repository,
    branch: branchOf(shortName),
    branchSince: 0,
    pushed: [],
    pushedInEpoch: null,
    remote: null,
    scratch: [],
    untrusted: subject.followed?.pullRequest?.fromFork ?? false,
    unfollowed: [],
    openedHosts: [],
    plan: null,
    check: null,
    proofCount: 0,
    description: null,
    secondLookOn: null,
    language: proposal.language,
    triggerId: request.id,
    threadId: thread.id,
    replyTo: request.replyTo,
    mandate: {
      scope: proposal.scope,
      requester: { ...request.sender, source: thread.source },
      strength: evaluation.strength,
      basis: request.admission ?? '',
      basisCodes: request.admissionCodes,
      rules,
      policyVersion: evaluation.policyVersion,
      evalId: evaluation.id,
      ...(isScheduled && { schedule: { name: request.scope, budget: request.detail.budget } }),
      ...(proposal.planFirst && { planFirst: true }),
      ...(linked.length > 0 && { linked }),
      ...(thread.number > 0 &&
        !sameRepository(thread.repository, repository) && { askedIn: thread.repository }),
    },
    slot: 'none',
    slotPriority: 'ordinary',
    slotSince: now,
    replica: null,
    lease: null,
    epoch: 0,
    inputsAtGrant: 0,
    recoveries: 0,
    allowances: 1,
    overBudget: false,
    automaticWakeUps: 0,
    askedForPerson: false,
    resumed: null,
    inputCount: 0,
    reportCount: 0,
    messageCount: 0,
    report: null,
    question: null,
    announced: null,
    debts: [],
    withdrawn: false,
    grace: null,
    deliveryFailed: false,
    wakeAt: null,
    stage: null,
    outcome: null,
    createdAt: now,
    updatedAt: now,
    endedAt: null,
  };
  const assignment: Assignment = {
    ticketId: id,
    number: 1,
    cause: 'accepted',
    model: null,
    createdAt: now,
    startedAt: null,
    endedAt: null,
    endReason: null,
  };
  const opened: TicketState = {
    ticket,
    assignment,
    following: [],
    unanswered: [],
    owned: [],
    changes: [{ type: 'assignment', row: assignment }],
  };

  const { followed } = subject;
  const asked = followed?.id === thread.id ? opened : subscribe(opened, thread, {}, now);
  const following = followed ? subscribe(asked, followed, { tie: 'followed' }, now) : asked;
  const briefed = handOver(following, 'mandate', cited, context);
  const withOwed = oweReply(briefed, request, 'request');
  if (isScheduled || linked.some((other) => other < id)) return withOwed;
  return say(withOwed, { kind: 'acknowledgement', to: request, text: proposal.message }, now);
}
