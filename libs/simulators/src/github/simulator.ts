import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import express, { type Request, type Response } from 'express';
import { listen, type Listening } from '../listen.js';
import { graphql } from './auto-merge.js';
import { Faults } from './faults.js';
import { BareRepository } from './git.js';
import { ISSUES } from './routes/issues.js';
import { PULLS } from './routes/pulls.js';
import { REPOS } from './routes/repos.js';
import { REVIEWS } from './routes/reviews.js';
import { found, Refused, type Call } from './routes/route.js';
import * as shapes from './shapes.js';
import { DEFAULT_BRANCH, followBranches, type Repository, type User } from './state.js';
import { Webhooks } from './webhooks.js';

const ROUTES = { ...REPOS, ...ISSUES, ...REVIEWS, ...PULLS };
export const GITHUB_ROUTES = ['GET /user', ...Object.keys(ROUTES)];

export interface Exchange {
  route: string;
  login: string;
  status: number;
  body: unknown;
}

/** GitHub's REST API, webhooks and git over HTTP, for public repositories kept in `directory`. */
export class GitHubSimulator {
  readonly webhooks = new Webhooks();
  readonly faults = new Faults();
  /** Served at /user-attachments/assets/<name>, with no media type. */
  readonly attachments = new Map<string, Buffer>();
  onExchange: (exchange: Exchange) => void = () => undefined;
  private readonly users: User[] = [];
  private readonly repositories: Repository[] = [];
  private lastId = 1000;
  private server!: Listening;

  private constructor(private readonly directory: string) {}

  static async start(directory: string): Promise<GitHubSimulator> {
    const simulator = new GitHubSimulator(directory);
    simulator.server = await listen(simulator.application());
    return simulator;
  }

  get url(): string {
    return this.server.url;
  }

  close(): Promise<void> {
    return this.server.close();
  }

  addUser(login: string): User {
    const user: User = {
      id: ++this.lastId,
      login,
      type: login.endsWith('[bot]') ? 'Bot' : 'User',
      token: `sim_${randomBytes(20).toString('hex')}`,
    };
    this.users.push(user);
    return user;
  }

  addRepository(
    name: string,
    { writers, files }: { writers: User[]; files: Record<string, string> },
  ): Repository {
    const git = new BareRepository(join(this.directory, `${name}.git`), DEFAULT_BRANCH);
    git.commit(
      {
        ref: `refs/heads/${DEFAULT_BRANCH}`,
        from: null,
        author: 'maintainer',
        message: 'Start the project',
      },
      files,
    );
    const repository = {
      id: ++this.lastId,
      name,
      origin: this.url,
      writers: new Set(writers),
      issues: [],
      git,
    };
    this.repositories.push(repository);
    return repository;
  }

  private application(): express.Express {
    const app = express();
    app.all('/:owner/:repo.git/*rest', (request, response) => this.serveGit(request, response));
    app.get('/user-attachments/assets/:name', ({ params }, response) => {
      const bytes = this.attachments.get(params.name);
      response.status(bytes ? 200 : 404).end(bytes);
    });

    app.use(express.json({ type: () => true, limit: '10mb' }));
    app.get('/user', (request, response) =>
      this.answer('GET /user', request, response, (user) => shapes.profile(this.url, user)),
    );
    app.post('/graphql', (request, response) => {
      const user = this.userOf(request);
      if (user) response.json(graphql(request.body, user, this.repositories));
      else response.status(401).json({ message: 'Bad credentials' });
    });
    for (const [route, handle] of Object.entries(ROUTES)) {
      const [method = '', template = ''] = route.toLowerCase().split(' ');
      const path = template.replace('{path}', '*path').replace(/\{(\w+)\}/g, ':$1');
      app[method as 'get'](path, (request, response) =>
        this.answer(route, request, response, (user) => handle(this.callOf(request, user))),
      );
    }
    return app.use((_request, response) => response.status(404).json({ message: 'Not Found' }));
  }

  private answer(
    route: string,
    request: Request,
    response: Response,
    handle: (user: User) => object,
  ): void {
    const user = this.userOf(request);
    const fault = this.faults.take(route, `${request.path} ${JSON.stringify(request.body)}`);
    let status = request.method === 'POST' && !route.endsWith('/reviews') ? 201 : 200;
    let body: object = {};
    try {
      if (!user) throw new Refused(401, 'Bad credentials');
      if (!fault || fault.afterWrite) body = handle(user);
      if (fault) throw new Refused(fault.status, fault.message ?? 'Server Error');
      if (Array.isArray(body)) body = this.pageOf(body, request, response);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      [status, body] = [error.status, { message: error.message }];
    }
    this.onExchange({ route, login: user?.login ?? '', status, body });
    response.status(status).set(fault?.headers).json(body);
  }

  private callOf(request: Request, user: User): Call {
    const repo = found(this.repositoryOf(request));
    const params = Object.fromEntries(
      Object.entries(request.params).map(([name, value]) => [name, [value].flat().join('/')]),
    );
    const emit: Call['emit'] = (event, payload) =>
      this.webhooks.emit(event, {
        ...payload,
        repository: shapes.repository(repo),
        sender: shapes.user(this.url, user),
      });
    return {
      repo,
      user,
      params,
      emit,
      query: request.query as Call['query'],
      body: request.body,
      users: this.users,
      nextId: () => ++this.lastId,
    };
  }

  private pageOf(items: unknown[], request: Request, response: Response): unknown[] {
    const size = Math.min(Number(request.query.per_page) || 30, 100);
    const page = Number(request.query.page) || 1;
    const next = new URL(request.originalUrl, this.url);
    next.searchParams.set('page', String(page + 1));
    if (page * size < items.length) response.links({ next: next.href });
    return items.slice((page - 1) * size, page * size);
  }

  private async serveGit(request: Request, response: Response): Promise<void> {
    const repo = this.repositoryOf(request);
    const user = this.userOf(request);
    const pushing = request.originalUrl.includes('git-receive-pack');
    const unknown = !user && (pushing || request.get('authorization'));
    const refusal =
      this.faults.take('git', request.originalUrl)?.status ??
      (!repo ? 404 : unknown ? 401 : pushing && user && !repo.writers.has(user) ? 403 : null);
    if (refusal || !repo)
      return void response
        .status(refusal ?? 404)
        .set('WWW-Authenticate', 'Basic realm="GitHub"')
        .end();

    await repo.git.serve(request, response, {
      path: request.path.replace(/^.*?\.git(?=\/)/, ''),
      user: user?.login ?? '',
    });
    if (pushing && request.method === 'POST') followBranches(repo);
  }

  private repositoryOf({ params: { owner, repo } }: Request): Repository | undefined {
    return this.repositories.find(
      ({ name }) => name.toLowerCase() === `${String(owner)}/${String(repo)}`.toLowerCase(),
    );
  }

  private userOf(request: Request): User | undefined {
    const [scheme, credentials = ''] = request.get('authorization')?.split(' ') ?? [];
    const offered =
      scheme === 'Basic' ? Buffer.from(credentials, 'base64').toString().split(':') : [credentials];
    return this.users.find(({ token }) => offered.includes(token));
  }
}
