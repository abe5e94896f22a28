import { z } from 'zod';
import { historyEntry } from '../history.js';
import { explanation, followedThreadView, spendView, time, triggerView } from './records.js';
import { ticketView } from './tickets.js';

const count = z.object({
  name: z.string(),
  count: z.int(),
  list: z.string().describe('The list that has this many items, as a path under /api/v1.'),
});

export const pauseStateView = z.object({
  pause: z.object({ hard: z.boolean(), actor: z.string(), startedAt: time }).nullable(),
});

export const requestView = z.object({ triggerId: z.string(), threadId: z.string() });

const problem = z.object({
  kind: z.enum([
    'model',
    'budget',
    'sandbox',
    'source',
    'effect',
    'capacity',
    'checkpoint',
    'requester',
    'disk',
    'limits',
    'schedule',
  ]),
  severity: z.enum(['problem', 'warning']),
  message: z.string(),
  explanation,
  values: z
    .record(z.string(), z.union([z.string(), z.number()]))
    .optional()
    .describe('What the message of a `disk` or `limits` problem is made from.'),
});

export const overviewView = pauseStateView.extend({
  missing: z.array(z.enum(['account', 'repository'])).describe('What set-up still lacks.'),

  needsPerson: z.array(count),
  problems: z.array(problem),
  lastDay: z.object({
    since: time,
    counts: z.array(count),
    hours: z.array(
      z.object({
        hour: time,
        triggers: z.record(z.string(), z.int()).describe('By disposition.'),
        load: z.object({ capacity: z.int(), held: z.int(), awaited: z.int() }).nullable(),
      }),
    ),
  }),
  slots: z.object({ capacity: z.int(), held: z.int(), counts: z.array(count) }),
  spend: z.array(spendView.extend({ day: z.iso.date() })).describe('The last 30 days, in UTC.'),
});

export const sourceView = z.object({
  name: z.string(),
  title: z.object({ en: z.string(), zh: z.string() }),
  kind: z.enum(['forge', 'chat', 'schedule', 'local']),
  repositories: z.array(z.string()).describe('Where it can work. A chat has none.'),
  connected: z.boolean().describe('Whether this deployment has credentials for it.'),
  scopes: z.array(z.string()).describe('The repositories or chats that it listens to.'),
  paused: z.boolean(),
  error: z
    .string()
    .nullable()
    .describe('Set after three failures in a row, or for another of its problems.'),
  problems: z.array(problem).describe('Each is on the Overview too.'),
  lastReadAt: time.nullable(),
  unchecked: z
    .array(z.string())
    .describe('The repositories whose access has not been checked yet.'),
  reads: z.array(
    z.object({
      scope: z.string(),
      state: z.enum(['ok', 'error']),
      lastSuccessAt: time.nullable(),
      failures: z.int(),
      lastError: z.string().nullable(),
      malformed: z.int(),
      lastWebhookAt: time.nullable(),
      intervalSeconds: z
        .number()
        .nullable()
        .describe('Set while it is polled less often than usual.'),
      unreadable: z.array(z.object({ item: z.string(), error: z.string() })),
    }),
  ),
  quotas: z.array(
    z.object({
      account: z.string(),
      limit: z.int().nullable(),
      remaining: z.int().nullable(),
      resetsAt: time.nullable(),
      blockedUntil: time.nullable(),
    }),
  ),
});

export const replicaView = z.object({
  name: z.string(),
  slots: z.int(),
  held: z.int(),
  sandbox: z.string(),
});

const share = spendView.extend({ name: z.string() });

export const usageView = z.object({
  since: z.iso.date(),
  total: spendView,
  byRepository: z.array(share),
  byRequester: z.array(share),
  byOutcome: z.array(share),
  mergedPullRequests: z.int(),
  costPerMergedPullRequest: z
    .number()
    .nullable()
    .describe('All that was spent, on work that came to nothing too, for each merge.'),
});

export const requesterView = z.object({
  id: z.string().describe('As a sender. Accounts on different Sources are different requesters.'),
  name: z.string(),
  open: z.int().describe('Their open Tickets.'),
  limit: z.int().nullable().describe('How many they may have. Null for no limit.'),
  held: z.int().describe('Their Tickets that hold a slot.'),
  awaited: z.int().describe('Their Tickets that wait for one.'),
  refused: z.int().describe('Their requests that were refused, and not evaluated again.'),
  refusedAt: time.nullable().describe('When the limit last refused them.'),
});

export const parkedView = z.object({
  id: z.string(),
  kind: z.string(),
  subject: z.string(),
  error: z.string(),
  parkedAt: time,
});

export const transcriptEntryView = z.object({
  number: z.int(),
  createdAt: time,
  entry: historyEntry,
});

export const searchView = z.object({
  tickets: z.array(ticketView),
  threads: z.array(followedThreadView),
  triggers: z.array(triggerView),
});

export const whyView = z.object({
  reason: z.string().describe('Why it did or did not act, also if it never heard of it.'),
  explanation,
  items: z.array(triggerView).describe('The Triggers that were heard there, newest first.'),
  total: z.int(),
  totalIsExact: z.boolean(),
  nextCursor: z.string().nullable().describe('It goes on in /triggers, with the link as q.'),
});

export const deploymentView = z.object({
  version: z.string(),
  replicas: z.array(replicaView),
});

export type CountView = z.output<typeof count>;
export type OverviewView = z.output<typeof overviewView>;
export type SourceView = z.output<typeof sourceView>;
export type UsageView = z.output<typeof usageView>;
export type RequesterView = z.output<typeof requesterView>;
export type ParkedView = z.output<typeof parkedView>;
export type TranscriptEntryView = z.output<typeof transcriptEntryView>;
export type SearchView = z.output<typeof searchView>;
export type WhyView = z.output<typeof whyView>;
export type PauseStateView = z.output<typeof pauseStateView>;
export type DeploymentView = z.output<typeof deploymentView>;
