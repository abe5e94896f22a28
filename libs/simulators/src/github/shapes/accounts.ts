import type { App, Installation } from '../accounts.js';
import type { Repository } from '../state.js';
import { api, each, identity, links, FIXED_DATE, web, type Json } from './fields.js';

interface Account {
  id: number;
  login: string;
  type: string;
}

export function user(origin: string, { id, login, type }: Account): Json {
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

export function profile(origin: string, account: Account): Json {
  return {
    ...user(origin, account),
    ...each('bio blog company email hireable location name', () => null),
    ...each('followers following public_gists public_repos', () => 0),
    ...each('created_at updated_at', () => FIXED_DATE),
  };
}

export function repository(repo: Repository): Json {
  const [owner = '', name] = repo.name.split('/');
  return {
    ...identity(repo.id),
    name,
    full_name: repo.name,
    owner: user(repo.origin, {
      id: repo.id,
      login: owner,
      type: repo.organization ? 'Organization' : 'User',
    }),
    url: api(repo),
    html_url: web(repo),
    default_branch: repo.git.defaultBranch,
    private: repo.private,
    has_issues: true,
    ...each('clone git ssh svn', () => `${web(repo)}.git`, '_url'),
    ...each('description homepage language license mirror_url', () => null),
    ...each(
      'fork archived disabled has_downloads has_projects has_wiki has_pages has_discussions',
      () => false,
    ),
    ...each(
      'forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count',
      () => 0,
    ),
    ...each('created_at updated_at', () => FIXED_DATE),
    // Each pull request's reply has its base repository, so a push changes all their ETags.
    pushed_at: repo.pushedAt ?? FIXED_DATE,
    ...links(
      api(repo),
      `archive assignees blobs branches collaborators comments commits compare contents contributors
       deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events
       issues keys labels languages merges milestones notifications pulls releases stargazers statuses
       subscribers subscription tags teams trees`,
    ),
  };
}

export function app(
  origin: string,
  { id, slug, permissions }: Pick<App, 'id' | 'slug' | 'permissions'>,
): Json {
  return {
    ...identity(id),
    slug,
    name: slug,
    owner: user(origin, { id, login: slug, type: 'User' }),
    description: null,
    permissions,
    events: [],
    ...each('external_url html_url', () => `${origin}/apps/${slug}`),
    ...each('created_at updated_at', () => FIXED_DATE),
  };
}

export function installation(
  origin: string,
  { id, app: installed, suspendedAt }: Installation,
): Json {
  return {
    id,
    app_id: installed.id,
    app_slug: installed.slug,
    target_id: id,
    target_type: 'Organization',
    repository_selection: 'selected',
    permissions: installed.permissions,
    events: [],
    suspended_at: suspendedAt,
    ...each('account single_file_name suspended_by', () => null),
    ...each('created_at updated_at', () => FIXED_DATE),
    ...links(`${origin}/app/installations/${id}`, 'access_tokens html repositories'),
  };
}
