import { z } from 'zod';
import type { RawEvent } from '../../contract/source.js';
import type { Activity, AuthoredText, CommitEvent, ItemEvent } from '../../forges/activity.js';
import { POLLED_BRANCH } from '../../forges/ci/polled.js';
import { MalformedEvent, parseAs, parseObject } from '../../forges/webhook.js';
import {
  changeOf,
  comment,
  inlineComment,
  item,
  repository,
  subject,
  time,
  timelineEntry,
  user,
} from '../shapes.js';
import { ofComment, ofInline, ofItem, ofReview } from './texts.js';

export interface GiteaText extends AuthoredText {
  /** Set for a review. */
  inline?: AuthoredText[];
}

export interface GiteaItemEvent extends ItemEvent<GiteaText> {
  subject: z.infer<typeof subject>;
  /** Set if the event says only that something happened: what did is read from about this time on. */
  newsAt?: string;
  /** Set if polling has confirmed that this commit conflicts with its base. */
  conflictAt?: string | null;
}

interface GiteaCommitEvent extends CommitEvent {
  /** Set if a job of Actions has ended. */
  job?: { id: number; html_url: string };
}

export type GiteaEvent = GiteaItemEvent | GiteaCommitEvent;

const asPull = item.transform((pull) => ({ ...pull, pull_request: true }));

const delivered = z.object({
  repository,
  sender: user,
  action: z.string(),
  changes: z.object({ body: z.object({ from: comment.shape.body }).nullish() }).nullish(),
});
type Envelope = z.infer<typeof delivered>;

function ofWriting(
  { action, sender, changes }: Envelope,
  authored: GiteaText,
  at: string,
): Activity<GiteaText> {
  if (action === 'deleted') return { type: 'deleted', authored, by: sender };
  return action === 'edited'
    ? { type: 'edited', authored, before: changes?.body?.from ?? null, editor: sender, at }
    : { type: 'written', authored };
}

function ofItemEvent(event: Envelope, on: z.infer<typeof item>): GiteaEvent {
  const where = { repository: event.repository, subject: on };
  if (['opened', 'edited', 'deleted'].includes(event.action))
    return { ...where, activity: ofWriting(event, ofItem(on, event.repository.id), on.updated_at) };
  const newsAt = event.action === 'synchronized' ? undefined : on.updated_at;
  return { ...where, activity: { type: 'changed' }, newsAt };
}

const ITEM_ACTIONS = [
  'opened',
  'edited',
  'deleted',
  'closed',
  'reopened',
  'assigned',
  'label_updated',
];

type Webhook = [actions: string[] | null, schema: z.ZodType<GiteaEvent | null>];

const pullRequestEvent = delivered
  .extend({ pull_request: asPull })
  .transform((event) => ofItemEvent(event, event.pull_request));
const reviewed: Webhook = [['reviewed'], pullRequestEvent];

/** The webhooks that we use, by event name. A status has no action. */
const WEBHOOKS: Record<string, Webhook> = {
  issues: [
    ITEM_ACTIONS,
    delivered.extend({ issue: item }).transform((event) => ofItemEvent(event, event.issue)),
  ],
  pull_request: [[...ITEM_ACTIONS, 'synchronized', 'review_requested'], pullRequestEvent],
  pull_request_approved: reviewed,
  pull_request_rejected: reviewed,
  pull_request_comment: reviewed,
  issue_comment: [
    ['created', 'edited', 'deleted'],
    delivered.extend({ issue: subject, comment }).transform((event) => ({
      repository: event.repository,
      subject: event.issue,
      activity: ofWriting(event, ofComment(event.comment), event.comment.updated_at),
    })),
  ],
  status: [
    null,
    z
      .object({ repository, sha: z.string(), target_url: z.string().nullish() })
      // A job's own webhook follows its status, and has the id that its log is read by.
      .transform(({ target_url: link, ...event }) =>
        link?.startsWith('/') ? null : ofCommit(event.repository, event.sha),
      ),
  ],
  workflow_job: [
    ['completed'],
    z
      .object({
        repository,
        workflow_job: z.object({ id: z.int(), html_url: z.string(), head_sha: z.string() }),
      })
      .transform(({ workflow_job: job, ...event }) => ({
        ...ofCommit(event.repository, job.head_sha),
        job,
      })),
  ],
};

/** Gitea does not say which branches have the commit, so the default branch is always looked at. */
function ofCommit(where: Envelope['repository'], sha: string): GiteaCommitEvent {
  return { repository: where, checked: { sha, branches: [where.default_branch ?? ''] } };
}

/** A poll's event holds one list entry as Gitea gave it, and where it was found. */
function polled<Entry>(
  entry: z.ZodType<Entry>,
  read: (found: Entry, repositoryId: number) => GiteaText,
): z.ZodType<GiteaEvent> {
  return z
    .object({ repository, subject, since: time, entry })
    .transform(({ entry: found, since, ...where }) => ({
      ...where,
      activity: { type: 'found', authored: read(found, where.repository.id), since },
    }));
}

const POLLS = {
  'polled item': polled(item, ofItem),
  'polled comment': polled(comment, ofComment),
  'polled inline comment': polled(inlineComment, ofInline),
  'polled review': polled(
    z.object({ state: z.string(), review: comment, inline: z.array(inlineComment) }),
    ({ state, review, inline }) => ({ ...ofReview(review, state), inline: inline.map(ofInline) }),
  ),
  'polled change': z
    .object({ repository, subject, entry: timelineEntry })
    .transform(({ entry, ...where }): GiteaEvent => {
      const change = changeOf(entry);
      return { ...where, activity: change ? { type: 'moved', change } : { type: 'changed' } };
    }),
  'polled pull request': z
    .object({ repository, subject, entry: z.object({ conflictAt: z.string().nullable() }) })
    .transform(({ entry, ...where }): GiteaEvent => ({
      ...where,
      ...entry,
      activity: { type: 'changed' },
    })),
  [POLLED_BRANCH]: z.object({
    repository,
    checked: z.object({ sha: z.string(), branches: z.array(z.string()) }),
  }),
} satisfies Record<string, z.ZodType<GiteaEvent>>;

export type PollName = keyof typeof POLLS;

/** Gives null for an event or an action that we do not use. */
export function parseWebhook({ name, body }: RawEvent): GiteaEvent | null {
  const payload = parseObject(body);
  const [actions, schema] = (Object.hasOwn(WEBHOOKS, name) && WEBHOOKS[name]) || [];
  const { action } = payload;
  if (!schema || (actions && typeof action === 'string' && !actions.includes(action))) return null;
  return parseAs(`Gitea ${name}`, schema, payload);
}

export function parsePolled(name: PollName, payload: unknown): GiteaEvent {
  return parseAs<GiteaEvent>(`Gitea ${name}`, POLLS[name], payload);
}

export function parseStored(raw: RawEvent): GiteaEvent {
  const { name, body } = raw;
  const event = Object.hasOwn(POLLS, name)
    ? parsePolled(name as PollName, parseObject(body))
    : parseWebhook(raw);
  if (event) return event;
  throw new MalformedEvent(`This release does not know the ${name} event that was stored.`);
}
