import { z } from 'zod';
import { REPORT_STATUSES, STAGE_LABELS, TICKET_KINDS, type Stage } from '#domain';
import { HOST_VERDICTS } from '../hosts.js';
import { proofFields } from '../proofs.js';
import { findingView } from '../reviews.js';
import {
  evalView,
  explanation,
  followedThreadView,
  messageView,
  referenceView,
  senderView,
  spendView,
  time,
  triggerView,
} from './records.js';

export const stageName = z.enum(Object.keys(STAGE_LABELS) as Stage[]);

const question = z.object({ text: z.string(), choices: z.array(z.string()) });

export const ticketView = z.object({
  id: z.int(),
  kind: z.enum(TICKET_KINDS),
  title: z.string(),
  shortName: z.string(),
  repository: z.string(),
  branch: z.string(),
  stage: stageName.nullable().describe('Whom it waits for; null once it has ended.'),
  stageLabel: z.string().nullable(),
  outcome: z.string().nullable(),
  slot: z.string(),
  replica: z.string().nullable(),
  requester: z.string(),
  question: question.nullable(),
  summary: z.string().nullable().describe("The newest Report's."),
  canRetry: z.boolean(),
  triggerId: z.string(),
  threadIds: z.array(z.string()),
  linkedIds: z
    .array(z.int())
    .describe('The Tickets that its request opened in other repositories.'),
  pullRequests: z.array(
    z.object({
      number: z.int(),
      reference: referenceView,
      url: z.string(),
      state: z.string(),
      tie: z.string(),
    }),
  ),
  createdAt: time,
  updatedAt: time,
  endedAt: time.nullable(),
});

const proofView = z.object({ ...proofFields, createdAt: time });

export const ticketDetailView = ticketView.extend({
  sessionId: z.string(),
  linked: z.array(ticketView),
  mandate: z.object({
    scope: z.string(),
    requester: senderView.extend({ source: z.string() }),
    basis: z.string(),
    basisExplanation: explanation,
    rules: z.array(z.string()),
    policyVersion: z.int(),
    evalId: z.int(),
  }),
  assignments: z.array(
    z.object({
      number: z.int(),
      cause: z.string(),
      model: z.string().nullable(),
      createdAt: time,
      startedAt: time.nullable(),
      endedAt: time.nullable(),
      endReason: z.string().nullable(),
      endExplanation: explanation.nullable(),
    }),
  ),
  inputs: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      triggerIds: z.array(z.string()),
      text: z.string().nullable(),
      trust: z.string(),
      wakes: z.boolean(),
      read: z.boolean(),
      createdAt: time,
    }),
  ),
  reports: z.array(
    z.object({
      number: z.int(),
      assignment: z.int(),
      author: z.string(),
      status: z.enum(REPORT_STATUSES),
      summary: z.string(),
      question: question.nullable(),
      createdAt: time,
    }),
  ),
  proofs: z.array(proofView).describe('Each check that the host has run, oldest first.'),
  plan: z
    .object({
      revision: z.int(),
      text: z.string(),
      approval: z.object({ by: z.string(), triggerId: z.string(), at: z.string() }).nullable(),
    })
    .nullable()
    .describe('The newest revision. Earlier ones are among the Reports.'),
  images: z
    .array(z.object({ id: z.string(), caption: z.string(), createdAt: time }))
    .describe('What the Executor has attached. Each is at /tickets/:id/images/:image.'),
  reviews: z.array(
    z.object({
      commit: z.string(),
      url: z.string().nullable().describe('Null until it is posted.'),
      unread: z.array(z.string()).describe('The files that were not read, or not all of them.'),
      findings: z.array(findingView).describe('Worst first, with those that were not posted.'),
      createdAt: time,
    }),
  ),
  messages: z.array(messageView),
  triggers: z.array(triggerView).describe('The request, and those of its Inputs.'),
  evals: z.array(evalView),
  threads: z.array(followedThreadView),
  network: z
    .enum(['filtered', 'unfenced', 'open', 'off'])
    .describe('`unfenced` is a filtered repository on a replica whose sandbox cannot filter.'),
  hosts: z
    .array(
      z.object({
        host: z.string(),
        verdicts: z.array(z.enum(HOST_VERDICTS)).describe('In the order that they first happened.'),
        opened: z.boolean().describe('A person said yes, for this Ticket.'),
        listed: z.boolean().describe('The settings allow it.'),
      }),
    )
    .describe('What its commands tried to reach, on a filtered network.'),
  usage: spendView.extend({
    inputTokens: z.number(),
    cachedTokens: z.number(),
    outputTokens: z.number(),
  }),
});

export type ProofView = z.output<typeof proofView>;
export type TicketView = z.output<typeof ticketView>;
export type TicketDetailView = z.output<typeof ticketDetailView>;
