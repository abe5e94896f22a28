import { z } from 'zod';
import { text } from '#contracts';
import type { Sender } from '#domain';
import type { StateChange } from '../forges/activity.js';
import { unknownEditor } from '../forges/found-texts.js';

// Only the fields that we use are checked, since they differ between versions and from Forgejo.

const id = z.int();
const body = text.nullish().transform((value) => value ?? '');

/** Gitea writes times in the server's own zone. In UTC they can be compared as text. */
export const time = z.iso
  .datetime({ offset: true })
  .transform((given) => new Date(given).toISOString());

/** The id of a deleted account. Lower ids are Gitea's own accounts, such as that of Actions. */
const GHOST_ID = -1;

export const user = z
  .object({ id, login: text })
  .nullish()
  .transform((found): Sender => {
    const { id: number, login } = found ?? { id: GHOST_ID, login: 'Ghost' };
    return { id: `gitea:${number}`, name: login, kind: number < GHOST_ID ? 'bot' : 'human' };
  });

export const UNKNOWN_EDITOR = unknownEditor('gitea');

export const repository = z.object({ id, full_name: text, default_branch: text.optional() });

export const fullRepository = repository.extend({
  default_branch: text,
  html_url: text,
  private: z.boolean(),
  archived: z.boolean(),
  has_pull_requests: z.boolean(),
  owner: z.object({ login: z.string(), visibility: z.string().default('public') }),
  permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
});

export const comment = z.object({
  id,
  body,
  user,
  html_url: text,
  created_at: time,
  updated_at: time,
  /** The files that were attached to it. A text need not link to them. */
  assets: z.array(z.object({ name: text, browser_download_url: text })).nullish(),
});

/** Enough of an issue or a pull request to name its Thread, with its opening post. */
export const subject = z.object({
  number: z.int32(),
  title: text,
  html_url: text,
  pull_request: z.coerce.boolean().default(false),
  body,
});

export const attachment = z.object({ browser_download_url: z.url() });

export const item = comment.extend({ ...subject.shape, state: z.string() });

/** A comment is on the new side of the diff at `position`, or on the old side at `original_position`. */
export const inlineComment = comment.extend({
  path: text,
  diff_hunk: body,
  position: z.int().default(0),
  original_position: z.int().default(0),
  resolver: z.object({ id }).nullish(),
});

/** The list of reviews also has requests for one, and the agent's own pending one. */
export const review = z.object({
  id,
  user,
  state: z.string(),
  commit_id: z.string().default(''),
  dismissed: z.boolean().default(false),
  comments_count: z.int().default(0),
});

export const timelineEntry = comment.extend({
  type: z.string(),
  review_id: id.default(0),
  label: z.object({ name: z.string() }).nullish(),
  assignee: user,
  removed_assignee: z.boolean().default(false),
  old_title: body,
  new_title: body,
});
export type TimelineEntry = z.infer<typeof timelineEntry>;

/** Null for an entry that cannot be a Trigger. */
export function changeOf(entry: TimelineEntry): StateChange | null {
  const made = { id: entry.id, actor: entry.user, at: entry.created_at };
  switch (entry.type) {
    case 'close':
    case 'merge_pull':
      return { ...made, kind: 'closed' };
    case 'reopen':
      return { ...made, kind: 'reopened' };
    case 'assignees':
      return entry.removed_assignee
        ? null
        : { ...made, kind: 'assigned', assignee: entry.assignee };
    case 'review_request':
      return entry.removed_assignee
        ? null
        : { ...made, kind: 'review-requested', reviewer: entry.assignee };
    case 'label':
      // The body is "1" if the label was added, and empty if it was removed.
      return entry.body === '1'
        ? { ...made, kind: 'labeled', label: entry.label?.name ?? null }
        : null;
    default:
      return null;
  }
}

/** `label` keeps the branch's name after the branch is deleted, which `ref` does not. */
const branch = z.object({ label: text, ref: text, sha: z.string(), repo_id: id });

export const pull = item.extend({
  merged: z.boolean(),
  closed_at: time.nullish(),
  draft: z.boolean().default(false),
  /** It is false for a conflict, for a draft, and while Gitea is still checking. */
  mergeable: z.boolean(),
  merge_base: z.string().default(''),
  additions: z.int().nullish(),
  deletions: z.int().nullish(),
  head: branch,
  base: branch,
});
export type Pull = z.infer<typeof pull>;
