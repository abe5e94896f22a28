import type { z } from 'zod';
import type { Heard, Sender, Thread, TriggerDetail } from '#domain';
import type { GitHubEvent } from './events.js';
import { readProse } from './prose.js';
import { threadId, type comment, type inlineComment, type item } from './shapes.js';

interface Place {
  thread: Thread;
  agent: Sender;
}

type Fields = Pick<Heard, 'id' | 'kind'> & Partial<Pick<Heard, 'detail' | 'replyTo'>>;
type Written = Omit<z.infer<typeof comment>, 'id'>;

const VERDICTS: Record<string, TriggerDetail['verdict']> = {
  approved: 'approved',
  changes_requested: 'changes-requested',
};

export function threadOf(event: GitHubEvent): Thread {
  const { number, title, html_url: url, pull_request: link } = itemOf(event);
  const kind = 'pull_request' in event || link ? 'pull-request' : 'issue';
  const { id, full_name: repository } = event.repository;
  return {
    id: threadId(id, number),
    source: 'github',
    repository,
    number,
    kind,
    title,
    url,
    pullRequest: null,
  };
}

export function heardOf(event: GitHubEvent, place: Place): Heard {
  switch (event.name) {
    case 'issue_comment':
      return heard(
        event.comment,
        { id: `github:comment:${event.comment.id}`, kind: 'comment' },
        place,
      );
    case 'pull_request_review_comment':
      return heardInline(event.comment, place);
    case 'pull_request_review': {
      const { review } = event;
      const written = {
        ...review,
        created_at: review.submitted_at ?? event.pull_request.updated_at,
      };
      const detail = { verdict: VERDICTS[review.state] ?? 'commented' };
      return heard(written, { id: `github:review:${review.id}`, kind: 'review', detail }, place);
    }
    case 'issues':
    case 'pull_request': {
      const [subject, kind, { id }] = [itemOf(event), event.action, place.thread];
      if (kind === 'opened')
        return heard(
          subject,
          { id: `${id}:opened`, kind, detail: { title: subject.title } },
          place,
        );
      // These can happen again, so the time is part of the id. The body is not the sender's words.
      const at = (kind === 'closed' && subject.closed_at) || subject.updated_at;
      return heard(
        { user: event.sender, body: '', html_url: subject.html_url, created_at: at },
        { id: `${id}:${kind}:${at}`, kind },
        place,
      );
    }
  }
}

export function heardInline(inline: z.infer<typeof inlineComment>, place: Place): Heard {
  const code = {
    path: inline.path,
    line: inline.line ?? inline.original_line ?? null,
    hunk: inline.diff_hunk,
  };
  // GitHub takes replies to the first comment of a discussion only.
  const replyTo = String(inline.in_reply_to_id ?? inline.id);
  return heard(
    inline,
    { id: `github:inline-comment:${inline.id}`, kind: 'inline-comment', detail: { code }, replyTo },
    place,
  );
}

function heard(
  written: Written,
  { id, kind, detail, replyTo }: Fields,
  { thread, agent }: Place,
): Heard {
  const { mentions, imageUrls } = readProse(written.body);
  // An App is mentioned by its slug, with or without the suffix.
  const addressed = mentions.delete(agent.name.toLowerCase().replace(/\[bot\]$/, ''));
  return {
    id,
    threadId: thread.id,
    scope:
      kind === 'opened'
        ? thread.kind === 'issue'
          ? 'issues'
          : 'pullRequests'
        : kind === 'closed' || kind === 'reopened'
          ? 'state'
          : 'comments',
    kind,
    sender: written.user,
    listed: false,
    text: written.body,
    url: written.html_url,
    addressed,
    mentionsOthers: mentions.size > 0,
    replyTo: replyTo ?? null,
    detail: { ...detail, ...(imageUrls.length > 0 && { imageUrls }) },
    occurredAt: new Date(written.created_at),
  };
}

function itemOf(event: GitHubEvent): z.infer<typeof item> {
  return 'issue' in event ? event.issue : event.pull_request;
}
