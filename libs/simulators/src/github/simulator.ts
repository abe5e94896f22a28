import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { cutOff } from '../cut-off.js';
import { Faults } from '../faults.js';
import { listen, type Listening } from '../listen.js';
import { Webhooks } from '../webhooks.js';
import { Accounts } from './accounts.js';
import { Attachments } from './attachments.js';
import { graphql } from './auto-merge.js';
import { SimulatedCi } from './ci.js';
import type { Exchange, GitHubContext } from './context.js';
import { editHistory } from './edits.js';
import { fingerprints } from './fingerprints.js';
import { serveGit } from './git-server.js';
import { BareRepository } from '../git.js';
import { LfsServer } from './lfs.js';
import { manifestPages } from './manifests.js';
import { canSee } from './permissions.js';
import { Quotas } from './quotas.js';
import { RestApi } from './rest.js';
import { reviewThreads } from './review-threads.js';
import { followBranches } from './routes/branches.js';
import { record } from './routes/issues.js';
import { found } from './routes/route.js';
import { now, type Organization, type Repository, type User } from './state.js';
import express, { type Request, type Response } from 'express';
import * as shapes from './shapes/index.js';

export type { Exchange } from './context.js';
export { GITHUB_ROUTES } from './rest.js';

const ACTIONS_BOT = { id: 41898282, login: 'github-actions[bot]', type: 'Bot' } as const;
const QUEUE_BOT: User = {
  id: 118344674,
  login: 'github-merge-queue[bot]',
  type: 'Bot',
  token: '',
  signingKeys: [],
};

/** Simulates GitHub's API, webhooks and git over HTTP, for repositories kept in `directory`. */
export class GitHubSimulator implements GitHubContext {
  readonly nextId = (): number => ++this.lastId;
  readonly webhooks = new Webhooks(({ id, event, body }, secret) => ({
    'x-github-event': event,
    'x-github-delivery': id,
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  }));
  readonly faults = new Faults();
  readonly quotas = new Quotas();
  readonly accounts = new Accounts(this.nextId);
  readonly repositories: Repository[] = [];
  readonly attachments = new Attachments();
  onExchange: (exchange: Exchange) => void = () => undefined;
  /** Counts requests of every kind, those of git and GraphQL too. */
  requests = 0;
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
    return this.accounts.addUser(login);
  }

  addRepository(
    name: string,
    { writers, files }: { writers: User[]; files: Record<string, string> },
  ): Repository {
    const git = new BareRepository(join(this.directory, `${name}.git`), 'main');
    git.commit(
      {
        ref: `refs/heads/${git.defaultBranch}`,
        from: null,
        author: 'maintainer',
        message: 'Start the project',
      },
      files,
    );
    const repo: Repository = {
      id: this.nextId(),
      name,
      formerNames: [],
      private: false,
      organization: null,
      origin: this.url,
      writers: new Set(writers),
      issues: [],
      removedIssues: new Map(),
      git,
      lfs: new Map(),
      signedBranches: [],
      labels: ['bug', 'documentation', 'enhancement', 'good first issue'],
      ci: new SimulatedCi(() => repo, this.nextId),
      emit: (event, payload, sender) =>
        this.webhooks.emit(event, {
          ...payload,
          repository: shapes.repository(repo),
          sender: shapes.user(this.url, sender ?? ACTIONS_BOT),
        }),
    };
    this.repositories.push(repo);
    return repo;
  }

  /** Adds an organization, which takes over the existing repositories under its login. */
  addOrganization(login: string, members: User[] = []): Organization {
    const organization = { id: this.nextId(), login, members: new Set(members) };
    this.accounts.organizations.push(organization);
    for (const repo of this.repositories)
      if (repo.name.startsWith(`${login}/`)) repo.organization = organization;
    return organization;
  }

  repositoryNamed(asked: string): Repository | undefined {
    return this.repositories.find(({ name, formerNames }) =>
      [name, ...formerNames].some((one) => one.toLowerCase() === asked.toLowerCase()),
    );
  }

  /** Renames a repository, or transfers it to another owner. The old name redirects. */
  rename(repo: Repository, name: string): void {
    repo.formerNames.push(repo.name);
    repo.name = name;
  }

  /** Deletes an issue, or transfers it `to` another repository. */
  removeIssue(repo: Repository, number: number, { by, to }: { by: User; to?: Repository }): void {
    const issue = found(repo.issues.find((one) => one.number === number));
    repo.issues = repo.issues.filter((other) => other !== issue);
    const action = to ? 'transferred' : 'deleted';
    repo.emit('issues', { action, issue: shapes.issue(repo, issue) }, by);
    if (!to) return void repo.removedIssues.set(number, 'deleted');
    const moved = { ...issue, number: to.issues.length + to.removedIssues.size + 1 };
    to.issues.push(moved);
    repo.removedIssues.set(number, { url: `${shapes.api(to)}/issues/${moved.number}` });
  }

  /** Webhook reference, `pull_request`: `dequeued` has a `reason`, which the issue event lacks. */
  dequeue(repo: Repository, number: number, { reason = 'CI_FAILURE', by = QUEUE_BOT } = {}): void {
    const issue = found(repo.issues.find((one) => one.number === number));
    found(issue.pull).autoMerge = undefined;
    const emit = (event: string, payload: object): void =>
      repo.emit(event, { ...payload, action: 'dequeued', reason }, by);
    record({ repo, user: by, nextId: this.nextId, emit }, issue, {
      event: 'removed_from_merge_queue',
    });
  }

  /**
   * Call this after a branch has moved, whether by a push or by a commit made directly in
   * `repo.git`.
   */
  pushed(repo: Repository, by: User): void {
    const emit = (event: string, payload: object): void => repo.emit(event, payload, by);
    repo.pushedAt = now();
    followBranches({ repo, user: by, nextId: this.nextId, emit });
  }

  private application(): express.Express {
    const app = express().use((_request, _response, next) => {
      this.requests += 1;
      next();
    });
    app.use(manifestPages(this), new LfsServer(this).routes());
    app.all('/:owner/:repo.git/*rest', (request, response) => serveGit(this, request, response));
    app.use(this.attachments.routes(this));
    app.get('/_logs/:id', ({ params }, response) => {
      const jobs = this.repositories.flatMap(({ ci }) => ci.jobs);
      response.type('text').end(jobs.find(({ id }) => id === Number(params.id))?.log);
    });

    // Enterprise Server has the same API under /api.
    const [json, rest] = [express.json({ type: () => true, limit: '10mb' }), express()];
    app.post(['/graphql', '/api/graphql'], json, (request, response) =>
      this.serveGraphql(request, response),
    );
    new RestApi(this).mount(rest);
    app.use('/api/v3', json, rest).use(json, rest);
    return app.use((_request, response) => response.status(404).json({ message: 'Not Found' }));
  }

  private serveGraphql(request: Request, response: Response): void {
    const caller = this.accounts.callerOf(request.get('authorization'));
    if (!caller) return void response.status(401).json({ message: 'Bad credentials' });
    const asked = JSON.stringify(request.body);
    const fault = this.faults.take('graphql', asked);
    if (fault?.status) return void response.status(fault.status).json({ message: fault.message });
    const visible = this.repositories.filter((repo) => canSee(caller, repo));
    const reply = asked.includes('query Fingerprints')
      ? fingerprints(request.body, caller, this)
      : asked.includes('userContentEdits')
        ? editHistory(request.body, visible)
        : /reviewThread/i.test(asked)
          ? reviewThreads(request.body, caller, visible)
          : graphql(request.body, caller.user, visible, this.nextId);
    if (fault?.cutOff) cutOff(response, JSON.stringify(reply));
    else response.json(reply);
  }
}
