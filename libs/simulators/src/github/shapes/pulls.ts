import type { InlineComment, Issue, PullIssue, Repository, Review } from '../state.js';
import { api, each, links, type Json } from './fields.js';
import { item, page, written } from './issues.js';
import { repository, user } from './accounts.js';

export function pullSummary(repo: Repository, subject: PullIssue): Json {
  const { head, base, fork, headCommit, baseCommit, merge, reviewers } = subject.pull;
  const url = `${api(repo)}/pulls/${subject.number}`;
  const side = (of: Repository, ref: string, sha: string): Json => {
    const shown = repository(of);
    return {
      label: `${String(of.name.split('/')[0])}:${ref}`,
      ref,
      sha,
      repo: shown,
      user: shown.owner,
    };
  };
  return {
    ...item(repo, subject),
    url,
    head: side(
      fork ? { ...repo, id: fork.id, name: repo.name.replace(/^[^/]+/, fork.login) } : repo,
      head,
      headCommit,
    ),
    base: side(repo, base, baseCommit),
    draft: subject.pull.draft ?? false,
    auto_merge: subject.pull.autoMerge
      ? {
          enabled_by: user(repo.origin, subject.pull.autoMerge.by),
          merge_method: subject.pull.autoMerge.method,
          commit_title: subject.title,
          commit_message: '',
        }
      : null,
    merged_at: merge && subject.closedAt,
    merge_commit_sha: merge?.commit ?? null,
    requested_reviewers: reviewers.map((reviewer) => user(repo.origin, reviewer)),
    _links: each(
      'comments commits statuses html issue review_comments review_comment self',
      () => ({ href: url }),
    ),
    ...links(url, 'comments commits diff issue patch review_comment review_comments statuses'),
  };
}

export function pull(repo: Repository, subject: PullIssue): Json {
  const { merge, inline, baseCommit, headCommit } = subject.pull;
  const mergeable = mergeabilityOf(repo, subject);
  const changed = changedFiles(repo, subject);
  const total = (field: 'additions' | 'deletions'): number =>
    changed.reduce((sum, file) => sum + file[field], 0);
  return {
    ...pullSummary(repo, subject),
    merged: merge !== null,
    merged_by: merge && user(repo.origin, merge.by),
    mergeable,
    mergeable_state:
      mergeable === null ? 'unknown' : mergeable ? mergeState(repo, subject) : 'dirty',
    additions: total('additions'),
    deletions: total('deletions'),
    changed_files: changed.length,
    commits: Number(repo.git.runOnce('rev-list', '--count', `${baseCommit}..${headCommit}`)),
    review_comments: inline.length,
    maintainer_can_modify: false,
  };
}

/**
 * Returns the state of a pull request without conflicts. It is `unstable` if only optional checks
 * have not passed.
 */
export function mergeState({ ci }: Repository, { pull }: PullIssue): string {
  if (pull.awaitsRequirements) return 'blocked';
  return ci.hasPassed(pull.headCommit) ? 'clean' : 'unstable';
}

/**
 * GitHub computes this in the background, so the first request after either branch moves gets null.
 */
export function mergeabilityOf({ git }: Repository, { pull, closedAt }: PullIssue): boolean | null {
  if (closedAt) return null;
  const base = git.resolve(`refs/heads/${pull.base}`) ?? pull.baseCommit;
  const of = `${base} ${pull.headCommit}`;
  if (pull.mergeability?.of === of)
    return (pull.mergeability.clean ??= git.mergesCleanly(base, pull.headCommit));
  pull.mergeability = { of };
  return null;
}

export function changedFiles(
  { git }: Repository,
  { pull }: PullIssue,
): { filename: string; additions: number; deletions: number }[] {
  const listing = git.runOnce(
    'diff',
    '--numstat',
    '--no-renames',
    '-z',
    `${pull.baseCommit}...${pull.headCommit}`,
  );
  return [...listing.matchAll(/(\d+|-)\t(\d+|-)\t([^\0]+)/g)].map(
    ([, added, deleted, filename = '']) => ({
      filename,
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
    }),
  );
}

function onPull(repo: Repository, on: Issue, anchor: string): Json {
  const [pullUrl, html] = [`${api(repo)}/pulls/${on.number}`, `${page(repo, on)}#${anchor}`];
  return {
    html_url: html,
    pull_request_url: pullUrl,
    _links: { self: { href: html }, html: { href: html }, pull_request: { href: pullUrl } },
  };
}

export function review(repo: Repository, on: Issue, given: Review): Json {
  const { id, state, commit, createdAt } = given;
  return {
    ...written(repo, given),
    ...onPull(repo, on, `pullrequestreview-${id}`),
    state,
    commit_id: commit,
    ...(state !== 'PENDING' && { submitted_at: createdAt }),
  };
}

export function inlineComment(repo: Repository, on: Issue, post: InlineComment): Json {
  const { id, path, line, hunk, commit, reviewId, inReplyTo } = post;
  return {
    ...written(repo, post),
    ...onPull(repo, on, `discussion_r${id}`),
    url: `${api(repo)}/pulls/comments/${id}`,
    user: user(repo.origin, { ...post.user, login: post.user.inlineLogin ?? post.user.login }),
    path,
    diff_hunk: hunk,
    pull_request_review_id: reviewId,
    in_reply_to_id: inReplyTo,
    ...each('line original_line position original_position', () => line),
    ...each('start_line original_start_line', () => post.startLine ?? null),
    side: post.side,
    start_side: post.startSide ?? null,
    ...each('commit_id original_commit_id', () => commit),
  };
}

/** REST reference, "List comments for a pull request review": its example has positions, and no lines. */
export function withoutLines(comment: object): Json {
  return Object.fromEntries(Object.entries(comment).filter(([key]) => !/(line|side)$/.test(key)));
}
