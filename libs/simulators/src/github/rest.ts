import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Express, Request, Response } from 'express';
import { cutOff } from '../cut-off.js';
import type { Caller } from './accounts.js';
import type { GitHubContext } from './context.js';
import { awaitsSingleSignOn, canSee, requirePermission } from './permissions.js';
import { AS_ANYONE, AS_APP, AS_USER, suspended, type AccountCall } from './routes/accounts.js';
import { BRANCHES } from './routes/branches.js';
import { CHECKS } from './routes/checks.js';
import { COMMENTS } from './routes/comments.js';
import { DELIVERIES } from './routes/deliveries.js';
import { ISSUES } from './routes/issues.js';
import { PULLS } from './routes/pulls.js';
import { REPOS } from './routes/repos.js';
import { REVIEWS } from './routes/reviews.js';
import { found, Refused, type Call } from './routes/route.js';
import { searchIssues } from './routes/search.js';

const IN_REPOSITORY = {
  ...REPOS,
  ...COMMENTS,
  ...ISSUES,
  ...REVIEWS,
  ...PULLS,
  ...CHECKS,
  ...BRANCHES,
};
const AS_CALLER: typeof AS_USER = { ...AS_USER, 'GET /search/issues': searchIssues };
const BY_APP: typeof AS_APP = { ...AS_APP, ...DELIVERIES };
export const GITHUB_ROUTES = [AS_ANYONE, AS_CALLER, BY_APP, IN_REPOSITORY].flatMap(Object.keys);

/**
 * Handles what every route has in common: credentials, faults, the quota, redirects, pages and
 * ETags.
 */
export class RestApi {
  constructor(private readonly github: GitHubContext) {}

  mount(app: Express): void {
    for (const route of GITHUB_ROUTES) {
      const [method = '', template = ''] = route.toLowerCase().split(' ');
      const path = template
        .replace(/\{path\}|(?<=git\/refs?\/)\{ref\}/, '*path')
        .replace(/\{(\w+)\}/g, ':$1');
      app[method as 'get'](path, (request, response) => this.answer(route, request, response));
    }
  }

  private async answer(route: string, request: Request, response: Response): Promise<void> {
    const { accounts, faults, quotas } = this.github;
    const caller = accounts.callerOf(request.get('authorization'));
    const limited = caller && quotas.isSpent(caller);
    const fault = faults.take(route, `${request.path} ${JSON.stringify(request.body)}`);
    if (fault?.delayMs) await sleep(fault.delayMs);
    let status = successOf(route);
    let body: object = {};
    try {
      if (limited) throw new Refused(403, 'API rate limit exceeded');
      if (!fault?.status || fault.afterWrite || fault.rewrite)
        body = this.handle(route, request, caller);
      if (fault?.status) throw new Refused(fault.status, fault.message ?? 'Server Error');
      if (Array.isArray(body)) body = this.pageOf(body, request, response);
      else if (/\.(full|html)\b/.test(request.get('accept') ?? '')) body = this.withHtml(body);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      [status, body] = [error.status, { message: error.message }];
      response.set(error.headers);
    }

    const json = JSON.stringify(fault?.rewrite ? fault.rewrite(body) : body);
    if (request.method === 'GET' && status === 200) {
      // As on GitHub, an ETag holds only for the token that it was given to.
      const tagged = `${request.get('authorization')} ${json}`;
      const etag = `W/"${createHash('sha256').update(tagged).digest('hex')}"`;
      response.set({ etag });
      if (request.get('if-none-match') === etag) status = 304;
    }
    if (caller && !limited && status !== 304) quotas.charge(caller);
    this.github.onExchange({ route, login: caller?.user.login ?? '', status, body });
    response.status(status).set({ ...(caller && quotas.headers(caller)), ...fault?.headers });
    // GitHub Docs, "Scopes for OAuth apps": this header lists a classic token's scopes.
    if (caller?.access.kind === 'classic')
      response.set('x-oauth-scopes', caller.access.scopes.join(', '));
    if (fault?.cutOff && status !== 304) cutOff(response, json);
    else response.type('json').end(json);
  }

  private handle(route: string, request: Request, caller: Caller | undefined): object {
    const { accounts, repositories, webhooks, url: origin } = this.github;
    const params = Object.fromEntries(
      Object.entries(request.params).map(([name, value]) => [name, [value].flat().join('/')]),
    );
    const asked = `${String(params.owner)}/${String(params.repo)}`;
    const repo = this.github.repositoryNamed(asked);
    if (repo && repo.name.toLowerCase() !== asked.toLowerCase()) {
      const location = origin + request.originalUrl.replace(asked, repo.name);
      throw new Refused(request.method === 'GET' ? 301 : 307, 'Moved Permanently', { location });
    }

    const query = request.query as Call['query'];
    const call: AccountCall = { origin, accounts, repositories, webhooks, repo, params, query };
    const [asAnyone, asApp, asUser] = [AS_ANYONE[route], BY_APP[route], AS_CALLER[route]];
    if (asAnyone && (caller || !request.get('authorization'))) return asAnyone(call);
    if (asApp) {
      const app = accounts.appOf(request.get('authorization'));
      if (!app) throw new Refused(401, 'A JSON web token could not be decoded');
      return asApp(call, app);
    }
    if (!caller) throw new Refused(401, 'Bad credentials');
    if (caller.installation?.suspendedAt) throw suspended();
    if (asUser) return asUser(call, caller);

    if (repo && awaitsSingleSignOn(caller, repo))
      throw new Refused(403, 'Resource protected by organization SAML enforcement.', {
        'x-github-sso': `required; url=${origin}/orgs/${String(params.owner)}/sso`,
      });
    const visible = found(repo && canSee(caller, repo) ? repo : null);
    requirePermission(caller, visible, route);
    const removedIssues = visible.removedIssues.get(Number(params.issue_number));
    if (removedIssues === 'deleted') throw new Refused(410, 'This issue was deleted');
    if (removedIssues) {
      const rest = request.originalUrl.replace(/^.*?\/issues\/\d+/, '');
      throw new Refused(301, 'Moved Permanently', { location: removedIssues.url + rest });
    }
    return found(IN_REPOSITORY[route])({
      ...caller,
      repo: visible,
      params,
      query,
      body: request.body,
      users: accounts.users,
      nextId: this.github.nextId,
      emit: (event, payload) => visible.emit(event, payload, caller.user),
    });
  }

  private withHtml(reply: { body?: string | null }): object {
    const { attachments, url } = this.github;
    return { ...reply, body_html: attachments.render(reply.body ?? '', url) };
  }

  private pageOf(items: unknown[], request: Request, response: Response): unknown[] {
    const size = Math.min(Number(request.query.per_page) || 30, 100);
    const page = Number(request.query.page) || 1;
    const next = new URL(request.originalUrl, this.github.url);
    next.searchParams.set('page', String(page + 1));
    if (page * size < items.length) response.links({ next: next.href });
    return items.slice((page - 1) * size, page * size);
  }
}

function successOf(route: string): number {
  if (route.startsWith('DELETE')) return 204;
  if (route.endsWith('/attempts')) return 202;
  return route.startsWith('POST') && !/\/(reviews|labels)$/.test(route) ? 201 : 200;
}
