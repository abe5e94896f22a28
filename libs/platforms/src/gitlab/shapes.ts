import { z } from 'zod';
import { text } from '#contracts';
import type { Sender } from '#domain';
import { unescapeText } from './escaping.js';

// Only the fields that we use are checked, since they differ between versions and tiers.

const id = z.int();
export const written = text.nullish().transform((value) => unescapeText(value ?? ''));

/** Some webhooks write a time as `2024-05-17 18:08:09 UTC`. In ISO form, times can be compared as text. */
export const time = z
  .string()
  .transform(Date.parse)
  .pipe(z.number())
  .transform((ms) => new Date(ms).toISOString());

/** A note does not say whether its author is a bot, but GitLab gives its bots names like these. */
const BOT_NAME =
  /^((project|group)_\d+_bot|service_account_|(support|alert|automation|security)-bot$|GitLabDuo$)/;

/** The user is missing once the account is deleted. */
export const user = z
  .object({ id, username: text })
  .nullish()
  .transform((found): Sender => {
    const { id: number, username: name } = found ?? { id: 0, username: 'ghost' };
    return { id: `gitlab:${number}`, name, kind: BOT_NAME.test(name) ? 'bot' : 'human' };
  });

export function userIdOf(sender: Sender): number {
  return Number(sender.id.slice('gitlab:'.length));
}

export const project = z.object({
  id,
  path_with_namespace: text,
  /** A project with no commits may have none. */
  default_branch: text.nullish().transform((name) => name ?? 'main'),
  web_url: text,
  archived: z.boolean().default(false),
  visibility: z.string().optional(),
  repository_access_level: z.string().optional(),
  issues_access_level: z.string().optional(),
  merge_requests_access_level: z.string().optional(),
});
export type Project = z.infer<typeof project>;

const item = z.object({
  iid: z.int32(),
  title: written,
  description: written,
  author: user,
  state: z.string(),
  web_url: text,
  created_at: time,
  updated_at: time,
  confidential: z.boolean().default(false),
});

export const issue = item.transform((found) => ({ ...found, kind: 'issue' as const }));

export const pipeline = z.object({
  id,
  project_id: id,
  sha: z.string(),
  ref: text,
  status: z.string(),
  source: z.string().nullish(),
  web_url: text,
  updated_at: time,
  yaml_errors: text.nullish(),
});
export type Pipeline = z.infer<typeof pipeline>;

export const mergeRequest = item
  .extend({
    source_branch: text,
    target_branch: text,
    /** It is null once a fork is deleted. */
    source_project_id: id.nullable(),
    target_project_id: id,
    sha: z.string().nullable(),
    draft: z.boolean(),
    merged_at: time.nullish(),
    closed_at: time.nullish(),
    has_conflicts: z.boolean().default(false),
    detailed_merge_status: z.string().default('unchecked'),
    merge_when_pipeline_succeeds: z.boolean().default(false),
    reviewers: z.array(user).nullish(),
    /** Lists leave out these two. */
    head_pipeline: pipeline.nullish(),
    changes_count: z.string().nullish(),
  })
  .transform((found) => ({ ...found, kind: 'pull-request' as const }));
export type MergeRequest = z.infer<typeof mergeRequest>;

export type Item = z.infer<typeof issue> | MergeRequest;

/** An issue and a merge request may have the same number, so it takes both of these to name one. */
export type ItemRef = Pick<Item, 'kind' | 'iid'>;

const lines = z.object({ new_line: z.int().nullish(), old_line: z.int().nullish() });

const position = lines.extend({
  base_sha: z.string(),
  head_sha: z.string(),
  new_path: text,
  old_path: text.nullish(),
  line_range: z.object({ start: lines }).nullish().catch(null),
});
export type Position = z.infer<typeof position>;

const note = z.object({
  id,
  body: written,
  author: user,
  created_at: time,
  updated_at: time,
  /** GitLab wrote it, to record what its author did. */
  system: z.boolean(),
  internal: z.boolean().default(false),
  position: position.nullish().catch(null),
  resolved: z.boolean().default(false),
  resolved_by: user,
});
export type Note = z.infer<typeof note>;

export const discussion = z.object({
  id: z.string(),
  /** It is a lone comment, and not a thread. */
  individual_note: z.boolean(),
  notes: z.array(note),
});
export type Discussion = z.infer<typeof discussion>;

const resourceEvent = z.object({ id, user, created_at: time });
export const stateEvent = resourceEvent.extend({ state: z.string() });
export const labelEvent = resourceEvent.extend({
  action: z.string(),
  /** It is null once the label is deleted. */
  label: z.object({ name: text }).nullish(),
});

/** GitLab makes a version of a merge request's diff for each push. */
export const version = z.object({
  id,
  head_commit_sha: z.string(),
  base_commit_sha: z.string().nullable(),
  start_commit_sha: z.string(),
  created_at: time,
});
export type Version = z.infer<typeof version>;

export const fileDiff = z.object({
  old_path: z.string(),
  new_path: z.string(),
  /** It has the hunks alone, and is empty for a file that is too large to show. */
  diff: z.string(),
  too_large: z.boolean().nullish(),
  collapsed: z.boolean().nullish(),
});
export type FileDiff = z.infer<typeof fileDiff>;

/** Parses a list, and leaves out any entry that is malformed. */
export function entriesOf<Entry>(schema: z.ZodType<Entry>, list: unknown[]): Entry[] {
  return list.flatMap((entry) => schema.safeParse(entry).data ?? []);
}
