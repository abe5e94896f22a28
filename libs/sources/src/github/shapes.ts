import { z } from 'zod';
import { text, type PullRequestThread } from '#contracts';
import type { Sender } from '#domain';

// Only the fields that we use are checked: real payloads often stray from the published schemas.

const id = z.int();
const number = z.int32();
const time = z.iso.datetime({ offset: true });
const body = text.nullish().transform((value) => value ?? '');

const GHOST: Sender = { id: 'github:ghost', name: 'ghost', kind: 'human' };

export const user = z
  .object({ id, login: text, type: z.string().optional() })
  .nullish()
  .transform((found): Sender =>
    found
      ? {
          id: `github:${found.id}`,
          name: found.login,
          kind: found.type === 'Bot' ? 'bot' : 'human',
        }
      : GHOST,
  );

export const repository = z.object({ id, full_name: text });

/** An issue or a pull request. */
export const item = z.object({
  number,
  title: text,
  body,
  user,
  html_url: text,
  created_at: time,
  updated_at: time,
  closed_at: time.nullish(),
  pull_request: z.unknown().optional(),
});

export const comment = z.object({ id, body, user, html_url: text, created_at: time });

export const inlineComment = comment.extend({
  path: text,
  diff_hunk: text,
  line: z.int().nullish(),
  original_line: z.int().nullish(),
  in_reply_to_id: id.nullish(),
});

/** The state is in lower case in webhooks, and in upper case in the REST API. */
export const review = z.object({
  id,
  body,
  user,
  html_url: text,
  state: z.string().toLowerCase(),
  submitted_at: time.nullish(),
});

const pull = item.extend({
  state: z.string(),
  merged_at: time.nullish(),
  head: z.object({ ref: text, sha: text, repo: z.object({ id }).nullish() }),
  base: z.object({ ref: text, repo: repository }),
});

/** By number, because a pull request and its issue have different ids. */
export function threadId(repositoryId: number, itemNumber: number): string {
  return `github:${repositoryId}:${itemNumber}`;
}

export function pullRequestThread(data: unknown): PullRequestThread {
  const { head, base, html_url: url, ...read } = pull.parse(data);
  return {
    id: threadId(base.repo.id, read.number),
    source: 'github',
    repository: base.repo.full_name,
    number: read.number,
    kind: 'pull-request',
    title: read.title,
    url,
    pullRequest: {
      number: read.number,
      url,
      state: read.merged_at ? 'merged' : read.state === 'open' ? 'open' : 'closed',
      author: read.user,
      headBranch: head.ref,
      headCommit: head.sha,
      baseBranch: base.ref,
      fromFork: head.repo?.id !== base.repo.id,
      updatedAt: new Date(read.updated_at).toISOString(),
      closedAt: read.closed_at ? new Date(read.closed_at).toISOString() : null,
    },
  };
}
