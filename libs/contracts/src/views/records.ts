import { z } from 'zod';
import {
  DISPOSITIONS,
  REPORT_STATUSES,
  STAGE_LABELS,
  TICKET_KINDS,
  type ReasonCode,
  type Stage,
} from '#domain';
import { HOST_VERDICTS } from '../hosts.js';
import { proofFields } from '../proofs.js';
import { findingView } from '../reviews.js';

// These are the admin API's responses. The engine returns a schema's input, and a client reads its
// output.

export const time = z
  .date()
  .transform((date) => date.toISOString())
  .pipe(z.iso.datetime());

export const stageName = z.enum(Object.keys(STAGE_LABELS) as Stage[]);
export const spendView = z.object({ tokens: z.number(), cost: z.number(), steps: z.number() });

/** An argument may be more codes. OpenAPI is spared that recursion. */
const reasonCode = z.object({
  code: z.string(),
  args: z.record(z.string(), z.unknown()).optional(),
}) as z.ZodType<ReasonCode, ReasonCode>;

export const explanation = z
  .object({
    codes: z.array(reasonCode),
    en: z.string(),
    zh: z.string(),
  })
  .describe('A reason as codes with arguments, and in each language.');

const sender = z.object({ id: z.string(), name: z.string(), kind: z.string() });
const question = z.object({ text: z.string(), choices: z.array(z.string()) });

const reference = z.string().describe('Its number as people write it on its forge: #12, or !12.');

export const threadView = z.object({
  id: z.string(),
  source: z.string(),
  sourceTitle: z.object({ en: z.string(), zh: z.string() }),
  chat: z.object({ en: z.string(), zh: z.string() }).nullable().describe('The name of its chat.'),
  repository: z.string().nullable(),
  number: z.int(),
  reference,
  kind: z.string(),
  title: z.string(),
  url: z.string(),
});

export const followedThreadView = threadView.extend({
  subscriptions: z.array(
    z.object({
      ticketId: z.int(),
      contextOnly: z.boolean(),
      tie: z.string().nullable(),
      createdAt: time,
    }),
  ),
});

export const triggerView = z.object({
  id: z.string(),
  threadId: z.string(),
  thread: threadView,
  kind: z.string(),
  event: z
    .string()
    .describe(
      'The kind, or more exactly merged, approved, changes-requested, ci-passed or ci-failed.',
    ),
  sender,
  listed: z.boolean(),
  text: z.string(),
  editedText: z.string().nullable().describe('What its message says now, if that was edited.'),
  snippet: z
    .array(z.object({ text: z.string(), matches: z.boolean() }))
    .optional()
    .describe('Where the words of a search are in its text.'),
  uncountedMention: z
    .string()
    .nullable()
    .describe('It mentions the agent only in a quote, in code or hidden.'),
  url: z.string(),
  addressed: z.boolean(),
  disposition: z.enum(DISPOSITIONS),
  reason: z.string(),
  explanation,
  strength: z.string().nullable().describe('What the Gate said, if the Trigger got that far.'),
  evalId: z.int().nullable(),
  decision: z.string().nullable(),
  canEvaluate: z.boolean(),
  ownerIds: z.array(z.int()),
  ticketIds: z.array(z.int()),
  occurredAt: time,
  receivedAt: time,
});

const assessment = z.object({
  verdicts: z.array(z.object({ rule: z.string(), matches: z.boolean(), reason: z.string() })),
  evidence: z.string().nullable(),
  target: z.string(),
  designDecisionOpen: z.boolean(),
});

export const evalView = z.object({
  id: z.int(),
  threadId: z.string(),
  thread: threadView,
  triggerIds: z.array(z.string()),
  triggers: z.array(triggerView),
  strength: z.string(),
  outcome: z.string().nullable().describe('decided, unavailable or requeued; null while it runs.'),
  decisions: z.array(
    z.object({
      action: z.string(),
      triggerIds: z.array(z.string()),
      reason: z.string(),
      explanation,
      ticketId: z.int().nullable(),
      work: z.object({ title: z.string(), scope: z.string() }).optional(),
      assessment: assessment.optional(),
    }),
  ),
  policyVersion: z.int(),
  startedAt: time,
  endedAt: time.nullable(),
});

export const messageView = z.object({
  id: z.string(),
  ticketId: z.int().nullable(),
  kind: z.string(),
  threadId: z.string(),
  text: z.string(),
  createdAt: time,
  sentAt: time.nullable(),
  url: z.string().nullable(),
  droppedAt: time.nullable(),
  dropReason: z.string().nullable(),
  dropExplanation: explanation.nullable(),
});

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
    z.object({ number: z.int(), reference, url: z.string(), state: z.string(), tie: z.string() }),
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
    requester: sender.extend({ source: z.string() }),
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

export type ExplanationView = z.output<typeof explanation>;
export type ThreadView = z.output<typeof threadView>;
export type FollowedThreadView = z.output<typeof followedThreadView>;
export type TriggerView = z.output<typeof triggerView>;
export type EvalView = z.output<typeof evalView>;
export type MessageView = z.output<typeof messageView>;
export type ProofView = z.output<typeof proofView>;
export type TicketView = z.output<typeof ticketView>;
export type TicketDetailView = z.output<typeof ticketDetailView>;
