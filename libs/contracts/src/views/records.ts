import { z } from 'zod';
import { DISPOSITIONS, type ReasonCode } from '#domain';

// These are the admin API's responses. The engine returns a schema's input, and a client reads its
// output.

export const time = z
  .date()
  .transform((date) => date.toISOString())
  .pipe(z.iso.datetime());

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

export const senderView = z.object({ id: z.string(), name: z.string(), kind: z.string() });

export const referenceView = z
  .string()
  .describe('Its number as people write it on its forge: #12, or !12.');

export const threadView = z.object({
  id: z.string(),
  source: z.string(),
  sourceTitle: z.object({ en: z.string(), zh: z.string() }),
  chat: z.object({ en: z.string(), zh: z.string() }).nullable().describe('The name of its chat.'),
  repository: z.string().nullable(),
  number: z.int(),
  reference: referenceView,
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
  sender: senderView,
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

export type ExplanationView = z.output<typeof explanation>;
export type ThreadView = z.output<typeof threadView>;
export type FollowedThreadView = z.output<typeof followedThreadView>;
export type TriggerView = z.output<typeof triggerView>;
export type EvalView = z.output<typeof evalView>;
export type MessageView = z.output<typeof messageView>;
