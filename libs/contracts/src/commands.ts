import { z } from 'zod';
import {
  HOST_FAILURES,
  MEASURES,
  REPORT_STATUSES,
  TARGETS,
  TICKET_KINDS,
  type Answer,
  type Assessment,
  type BranchRecord,
  type Proposal,
  type ReasonCode,
  type Thread,
} from '#domain';
import { text, words } from './text.js';
import { oneHost } from './hosts.js';
import { lessonTexts, lessonUpdate } from './lessons.js';
import { newProof } from './proofs.js';
import { newReview } from './reviews.js';

const ticketId = z.int32().positive();
const fenced = { ticketId, epoch: z.int() };
const cited = { triggerIds: z.array(text).min(1), reason: words };

export const assessment = z.object({
  verdicts: z
    .array(z.object({ rule: words, matches: z.boolean(), reason: words }))
    .describe('One for each rule that you were given.'),
  evidence: text
    .nullable()
    .describe(
      'The words that show that someone wants this implemented, or null if there are none.',
    ),
  target: z
    .enum(TARGETS)
    .describe(
      'Whether the result is spelled out, follows a standard that the project has, or is neither.',
    ),
  designDecisionOpen: z
    .boolean()
    .describe('Somebody has yet to choose how it should look or behave.'),
}) satisfies z.ZodType<Assessment>;

/** A request can span this many repositories. */
const MAX_PARTS = 10;

export const otherParts = z
  .array(
    z.object({
      repository: words.max(200).describe('As the requester named it: owner/name.'),
      title: words.max(200),
      scope: words,
    }),
  )
  .max(MAX_PARTS - 1);

const proposal = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('accept'),
    ...cited,
    title: words.max(200),
    shortName: text,
    scope: words,
    language: words,
    message: words,
    repository: text.trim().optional(),
    planFirst: z.boolean().optional(),
    kind: z.enum(TICKET_KINDS).optional(),
    pullRequest: z.int32().positive().optional(),
    also: otherParts.optional(),
    assessment: assessment.optional(),
  }),
  z.object({ action: z.literal('attach'), ...cited, ticketId, message: words }),
  z.object({
    action: z.literal(['stop', 'status']),
    ...cited,
    ticketId,
    withLinked: z.boolean().optional(),
  }),
  z.object({
    action: z.literal('remember'),
    ...cited,
    lessons: lessonTexts,
    language: words,
    repository: text.trim().optional(),
  }),
  z.object({ action: z.literal('answer'), ...cited, message: words, asks: z.boolean().optional() }),
  z.object({ action: z.literal('ignore'), ...cited, assessment: assessment.optional() }),
]) satisfies z.ZodType<Proposal>;

const pullRequestThread = z.object({
  id: z.string(),
  source: z.string(),
  repository: z.string(),
  number: z.int(),
  kind: z.literal('pull-request'),
  title: text,
  url: text,
  pullRequest: z.object({
    number: z.int(),
    url: text,
    state: z.enum(['open', 'merged', 'closed']),
    author: z.object({ id: z.string(), name: text, kind: z.enum(['human', 'bot']) }).nullable(),
    headBranch: text,
    headCommit: text,
    baseBranch: text,
    fromFork: z.boolean(),
    draft: z.boolean().optional(),
    updatedAt: z.string(),
    closedAt: z.string().nullable(),
  }),
}) satisfies z.ZodType<Thread>;
export type PullRequestThread = z.infer<typeof pullRequestThread>;

const followable = pullRequestThread.extend({
  kind: z.enum(['issue', 'pull-request', 'chat', 'request', 'branch', 'schedule']),
  pullRequest: pullRequestThread.shape.pullRequest.nullable(),
});

const branchRecord = z.object({
  branch: text,
  tip: text.nullable(),
  base: text,
  baseCommit: text.nullable(),
  baseWasChosen: z.boolean(),
  pull: pullRequestThread.shape.pullRequest.pick({ number: true, state: true }).nullable(),
  past: z.array(z.object({ id: text, patch: text.nullable(), why: z.enum(['removed', 'merged']) })),
  left: z.array(z.int()),
}) satisfies z.ZodType<BranchRecord>;

const effectRun = { effectId: z.string(), generation: z.int(), claim: z.string() };

const reasonCode: z.ZodType<ReasonCode> = z.object({
  code: text,
  args: z.record(text, z.union([text, z.number(), z.lazy(() => z.array(reasonCode))])).optional(),
});

const sending = z.discriminatedUnion('sent', [
  z.object({ sent: z.literal(true), url: text.nullable(), thread: followable.optional() }),
  z.object({ sent: z.literal(false), reason: text, reasonCodes: z.array(reasonCode).nullish() }),
]);

/** Lists every change that another service may ask the engine to make. */
export const COMMANDS = {
  'effect.done': z.object({ ...effectRun, sending: sending.optional() }),
  'effect.failed': z.object({
    ...effectRun,
    failure: z.object({ error: text, outage: z.boolean(), retryAfterMs: z.number().optional() }),
  }),
  'eval.begin': z.object({ threadId: z.string() }),
  'eval.decide': z.object({ evalId: z.int(), proposal }),
  'eval.timed-out': z.object({ evalId: z.int() }),
  // An Executor gives its epoch. The reading of a merged pull request's review has none.
  'lessons.teach': z.object({
    ticketId,
    epoch: z.int().optional(),
    triggerId: text,
    lessons: lessonTexts,
  }),
  'lessons.update': z.object({ repository: text, updates: z.array(lessonUpdate) }),
  'pull-request.opened': z.object({ thread: pullRequestThread }),
  'pull-request.read': z.object({ thread: pullRequestThread }),
  'replicas.changed': z.object({}),
  'ticket.branch-read': z.object({
    ...fenced,
    record: branchRecord,
    ownBranch: text,
    news: text.optional(),
  }),
  'ticket.delivering': z.object({
    ...fenced,
    check: words.optional(),
    secondLookOn: text.optional(),
    description: z.object({ title: text, body: text, heldAsDraft: z.boolean() }).optional(),
  }),
  'ticket.due': z.object({ ticketId }),
  'ticket.follow': z.object({
    ...fenced,
    thread: followable,
    how: z.enum(['fully', 'for-context', 'not']),
  }),
  'ticket.hand-back': z.object({ ...fenced, triggerId: text }),
  'ticket.lost': z.object({ ...fenced, planned: z.boolean() }),
  'ticket.proved': z.object({ ...fenced, proof: newProof }),
  'ticket.pushing': z.object({ ...fenced, commit: text }),
  'ticket.reply': z.object({
    ...fenced,
    triggerId: text,
    text: words,
    promises: z.boolean().optional(),
  }),
  'ticket.report': z.object({
    ...fenced,
    status: z.enum(REPORT_STATUSES),
    summary: words,
    question: z.object({ text: words, choices: z.array(words) }).nullable(),
    withdrawQuestion: z.boolean(),
    unpushedCommits: z.int(),
    scratch: z.array(text).optional(),
    unreviewedBranch: text.nullable().optional(),
    hosts: z.array(oneHost).optional(),
    plan: words.optional(),
  }),
  'ticket.rerunning-ci': z.object({ ...fenced, number: z.int(), head: text }),
  'ticket.review': z.object({ ...fenced, review: newReview }),
  'ticket.stop': z.object({ ticketId, triggerId: text, withLinked: z.boolean().optional() }),
  'ticket.subagent-done': z.object({ ticketId }),
  'ticket.turn-ended': z.object({
    ...fenced,
    end: z.discriminatedUnion('how', [
      z.object({ how: z.literal('finished'), lastWords: text }),
      z.object({
        how: z.literal('failed'),
        failure: z.enum(HOST_FAILURES),
        detail: text,
        shown: text.optional(),
      }),
      z.object({ how: z.literal('timed-out'), killed: z.array(text), living: z.array(text) }),
      z.object({ how: z.literal('over-budget'), measure: z.enum(MEASURES) }),
      z.object({ how: z.literal('paused') }),
      z.object({ how: z.literal('no-space') }),
    ]),
  }),
};

export type CommandName = keyof typeof COMMANDS;
export type CommandBody<Name extends CommandName> = z.infer<(typeof COMMANDS)[Name]>;

interface AnswerFields {
  'effect.failed': { retryInMs: number | null };
  'eval.begin': { evalId: number };
  'eval.decide': { ticketId: number | null; undecided: string[]; refused?: string };
  'lessons.teach': { added: string[]; declined: string[] };
  /** An engine of the previous release leaves `posted` out. */
  'ticket.report': { posted?: boolean };
}

export type CommandAnswer<Name extends CommandName> = Answer<
  Name extends keyof AnswerFields ? AnswerFields[Name] : unknown
>;

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(COMMANDS, name);
}
