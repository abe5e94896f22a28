/** What somebody typed or pasted to mean one Thread, or one post in it. */
export interface Reference {
  repository: string | null;
  number: number;
  /** The platform's id of the comment or review that a link points at. */
  post: string | null;
}

const SHORT = /^(?<repository>[\w.-]+\/[\w.-]+)?#(?<number>\d{1,9})$/;
const PAGE = /^\/(?<repository>[^/]+\/[^/]+)\/(issues|pull)\/(?<number>\d{1,9})(\/|$)/;

/** One comment has many links: from the conversation, the changed files, or a notification. */
export function referenceIn(q: string): Reference | null {
  const url = URL.parse(q);
  const { repository, number } = (url ? PAGE.exec(url.pathname) : SHORT.exec(q))?.groups ?? {};
  if (!number) return null;
  const post = /^#(?:issuecomment-|pullrequestreview-|discussion_r|r)(\d+)$/.exec(url?.hash ?? '');
  return { repository: repository ?? null, number: Number(number), post: post?.[1] ?? null };
}
