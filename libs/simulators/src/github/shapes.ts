import {
  DEFAULT_BRANCH,
  type Comment,
  type InlineComment,
  type Issue,
  type PullIssue,
  type Repository,
  type Review,
  type User,
} from './state.js';

// What GitHub's REST API answers with. The tests check every reply against its published schemas.

type Json = Record<string, unknown>;

const LONG_AGO = '2020-01-01T00:00:00Z';

const each = (names: string, value: (name: string) => unknown, suffix = ''): Json =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name + suffix, value(name)]));
const links = (base: string, names: string): Json =>
  each(names, (name) => `${base}/${name}`, '_url');
const identity = (id: number): Json => ({ id, node_id: `node-${id}` });

export const api = ({ origin, name }: Repository): string => `${origin}/repos/${name}`;
export const web = ({ origin, name }: Repository): string => `${origin}/${name}`;
const page = (repo: Repository, { pull, number }: Issue): string =>
  `${web(repo)}/${pull ? 'pull' : 'issues'}/${number}`;

export function user(origin: string, { id, login, type }: Omit<User, 'token'>): Json {
  const url = `${origin}/users/${encodeURIComponent(login)}`;
  const more =
    'avatar events followers following gists organizations received_events repos starred subscriptions';
  return {
    ...identity(id),
    login,
    type,
    url,
    html_url: url,
    gravatar_id: null,
    site_admin: false,
    ...links(url, more),
  };
}

export function profile(origin: string, account: User): Json {
  return {
    ...user(origin, account),
    ...each('bio blog company email hireable location name', () => null),
    ...each('followers following public_gists public_repos', () => 0),
    ...each('created_at updated_at', () => LONG_AGO),
  };
}

export function repository(repo: Repository): Json {
  const [owner = '', name] = repo.name.split('/');
  return {
    ...identity(repo.id),
    name,
    full_name: repo.name,
    owner: user(repo.origin, { id: repo.id, login: owner, type: 'User' }),
    url: api(repo),
    html_url: web(repo),
    default_branch: DEFAULT_BRANCH,
    has_issues: true,
    ...each('clone git ssh svn', () => `${web(repo)}.git`, '_url'),
    ...each('description homepage language license mirror_url', () => null),
    ...each(
      'private fork archived disabled has_downloads has_projects has_wiki has_pages has_discussions',
      () => false,
    ),
    ...each(
      'forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count',
      () => 0,
    ),
    ...each('pushed_at created_at updated_at', () => LONG_AGO),
    ...links(
      api(repo),
      `archive assignees blobs branches collaborators comments commits compare contents contributors
       deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events
       issues keys labels languages merges milestones notifications pulls releases stargazers statuses
       subscribers subscription tags teams trees`,
    ),
  };
}

function written(
  repo: Repository,
  { id, user: author, body, createdAt, updatedAt }: Comment,
): Json {
  const association = repo.writers.has(author) ? 'COLLABORATOR' : 'NONE';
  return {
    ...identity(id),
    user: user(repo.origin, author),
    body,
    created_at: createdAt,
    updated_at: updatedAt,
    author_association: association,
  };
}

function item(repo: Repository, subject: Issue): Json {
  const { number, title, body, closedAt, locked } = subject;
  return {
    ...written(repo, subject),
    ...{
      number,
      title,
      locked,
      body: body || null,
      state: closedAt ? 'closed' : 'open',
      closed_at: closedAt,
    },
    ...{
      html_url: page(repo, subject),
      comments: subject.comments.length,
      assignee: null,
      labels: [],
      milestone: null,
    },
  };
}

export function issue(repo: Repository, subject: Issue): Json {
  const url = `${api(repo)}/issues/${subject.number}`;
  const link = {
    ...each('url html_url diff_url patch_url', () => page(repo, subject)),
    merged_at: subject.pull?.merge ? subject.closedAt : null,
  };
  return {
    ...item(repo, subject),
    url,
    repository_url: api(repo),
    ...links(url, 'comments events labels'),
    ...(subject.pull && { pull_request: link }),
  };
}

export function comment(repo: Repository, on: Issue, said: Comment): Json {
  const [url, issueUrl] = [
    `${api(repo)}/issues/comments/${said.id}`,
    `${api(repo)}/issues/${on.number}`,
  ];
  return {
    ...written(repo, said),
    url,
    issue_url: issueUrl,
    html_url: `${page(repo, on)}#issuecomment-${said.id}`,
  };
}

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
  const changed = changedFiles(repo, subject);
  const total = (field: 'additions' | 'deletions'): number =>
    changed.reduce((sum, file) => sum + file[field], 0);
  return {
    ...pullSummary(repo, subject),
    ...{
      merged: merge !== null,
      merged_by: merge && user(repo.origin, merge.by),
      mergeable: null,
      mergeable_state: 'unknown',
    },
    ...{
      additions: total('additions'),
      deletions: total('deletions'),
      changed_files: changed.length,
    },
    commits: Number(repo.git.run('rev-list', '--count', `${baseCommit}..${headCommit}`)),
    review_comments: inline.length,
    maintainer_can_modify: false,
  };
}

export function changedFiles(
  { git }: Repository,
  { pull }: PullIssue,
): { filename: string; additions: number; deletions: number }[] {
  const listing = git.run(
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
    submitted_at: createdAt,
  };
}

export function inlineComment(repo: Repository, on: Issue, said: InlineComment): Json {
  const { id, path, line, hunk, commit, reviewId, inReplyTo } = said;
  return {
    ...written(repo, said),
    ...onPull(repo, on, `discussion_r${id}`),
    ...{
      url: `${api(repo)}/pulls/comments/${id}`,
      path,
      diff_hunk: hunk,
      pull_request_review_id: reviewId,
      in_reply_to_id: inReplyTo,
    },
    ...each('line original_line position original_position', () => line),
    ...each('commit_id original_commit_id', () => commit),
  };
}
