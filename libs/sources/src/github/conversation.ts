import type { Conversation, Post } from '../source.js';
import type { Repo } from './api/api.js';
import { comment, inlineComment, item, review } from './shapes.js';

/** An issue or a pull request with everything that was said on it, oldest first. */
export async function readConversation(repo: Repo, number: number): Promise<Conversation> {
  const { client, where } = repo;
  const issue = { ...where, issue_number: number };
  const [{ data }, listed] = await Promise.all([
    client.issues.get(issue),
    client.paginate(client.issues.listComments, { ...issue, per_page: 100 }),
  ]);
  const [opening, comments] = [item.parse(data), comment.array().parse(listed)];
  const posts = [opening, ...comments].map(({ user, body, created_at }): Post => ({
    sender: user,
    text: body,
    postedAt: created_at,
  }));
  if (opening.pull_request) posts.push(...(await readReviews(repo, number)));
  return {
    title: opening.title,
    state: data.state,
    posts: posts.sort((one, other) => one.postedAt.localeCompare(other.postedAt)),
  };
}

async function readReviews({ client, where }: Repo, number: number): Promise<Post[]> {
  const list = { ...where, pull_number: number, per_page: 100 };
  const reviews = review.array().parse(await client.paginate(client.pulls.listReviews, list));
  const inline = inlineComment
    .array()
    .parse(await client.paginate(client.pulls.listReviewComments, list));
  return [
    ...reviews.flatMap(({ user, body, state, submitted_at: postedAt }) =>
      postedAt ? [{ sender: user, text: `Review: ${state}\n${body}`, postedAt }] : [],
    ),
    ...inline.map(({ user, body, path, line, original_line, created_at }) => ({
      sender: user,
      text: `On ${path}:${line ?? original_line ?? ''}\n${body}`,
      postedAt: created_at,
    })),
  ];
}
