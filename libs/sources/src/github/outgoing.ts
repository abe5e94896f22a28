import type { Octokit } from '@octokit/rest';
import { abridge, messageOf } from '#contracts';
import type { Sender, Sending } from '#domain';
import type { Outgoing } from '../source.js';
import { splitName, statusOf, when } from './client.js';
import { user } from './shapes.js';

/** Under GitHub's limits for a comment and a description, with room for a marker. */
const LONGEST = 60_000;

export function fit(text: string): string {
  return abridge(text, LONGEST);
}

/** GitHub has no idempotency key, so each comment carries a hidden marker to be found by. */
export async function ensureComment(
  client: Octokit,
  agent: Sender,
  outgoing: Outgoing,
): Promise<Sending> {
  const { id, createdAt, text } = outgoing.message;
  // First, because at the end an unclosed code fence would show it.
  const marker = `<!-- superagent:${id}:${createdAt.getTime()} -->`;
  try {
    const found = outgoing.maybeSent
      ? await findComment(client, agent, outgoing, marker)
      : undefined;
    return {
      sent: true,
      url: found ?? (await postComment(client, outgoing, `${marker}\n${fit(text)}`)),
    };
  } catch (error) {
    if (statusOf(error) === 410) return { sent: false, reason: 'The issue was deleted.' };
    if (statusOf(error) === 403 && /locked/i.test(messageOf(error)))
      return { sent: false, reason: 'The conversation is locked.' };
    throw error;
  }
}

async function findComment(
  client: Octokit,
  agent: Sender,
  { thread, message, signal }: Outgoing,
  marker: string,
): Promise<string | undefined> {
  const list = { ...splitName(thread.repository), per_page: 100, request: { signal } };
  const comments = [
    ...(await client.paginate(client.issues.listComments, {
      ...list,
      issue_number: thread.number,
    })),
    ...(message.replyTo === null
      ? []
      : await client.paginate(client.pulls.listReviewComments, {
          ...list,
          pull_number: thread.number,
        })),
  ];
  return comments.find(
    (comment) => comment.body?.startsWith(marker) && user.parse(comment.user).id === agent.id,
  )?.html_url;
}

async function postComment(
  client: Octokit,
  { thread, message, signal }: Outgoing,
  body: string,
): Promise<string> {
  const post = { ...splitName(thread.repository), body, request: { signal } };
  // If the review comment is gone, the answer goes to the main conversation.
  const inline =
    message.replyTo === null
      ? null
      : await client.pulls
          .createReplyForReviewComment({
            ...post,
            pull_number: thread.number,
            comment_id: Number(message.replyTo),
          })
          .catch(when([404, 422], null));
  return (inline ?? (await client.issues.createComment({ ...post, issue_number: thread.number })))
    .data.html_url;
}
