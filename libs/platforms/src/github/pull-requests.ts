import type { Octokit } from '@octokit/rest';
import type { PullRequestThread } from '#contracts';
import type { MergeFacts } from '#domain';
import type {
  AutoMerge,
  CiReport,
  Description,
  DescriptionSnapshot,
  PullRequestDraft,
  PullRequests,
  SearchResult,
} from '../contract/forge.js';
import { when } from '../contract/statuses.js';
import { readCi } from '../forges/ci/failures.js';
import { findOrOpen } from '../forges/opening.js';
import { fit, fitTitle } from '../forges/outgoing.js';
import { canWrite } from './allowlist.js';
import type { GitHubApi } from './api/api.js';
import { disableAutoMerge, enableAutoMerge } from './auto-merge.js';
import { readChecks } from './ci/checks.js';
import { editDescription, ensureLabels, readDescription } from './descriptions.js';
import { readerOf, readPull } from './reader.js';
import { searchItems } from './search.js';
import { pullRequestThread } from './shapes.js';

const MAX_TITLE_LENGTH = 256;
/** GitHub answers with this status if the branch has an open pull request. */
const ALREADY_OPEN = 422;

type ListedPull = Awaited<ReturnType<Octokit['pulls']['list']>>['data'][number];

export class GitHubPullRequests implements PullRequests {
  readonly sign = '#';
  readonly templatePath = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;

  constructor(private readonly api: GitHubApi) {}

  get can(): PullRequests['can'] {
    return { rerun: true, autoMerge: this.api.merger !== null, replyInline: true };
  }

  headRef(number: number): string {
    return `refs/pull/${number}/head`;
  }

  async read(repository: string, number: number): Promise<PullRequestThread> {
    return (await readPull(this.api.repo(repository), number)).thread;
  }

  async readFrom(repository: string, branch: string): Promise<PullRequestThread[]> {
    const pulls = await this.from(repository, branch, 'all');
    return pulls.map((pull) => pullRequestThread(pull, repository));
  }

  readCi(repository: string, number: number): Promise<CiReport> {
    return readCi(readerOf(this.api.repo(repository)), number);
  }

  async rerunFailed(repository: string, number: number, head: string): Promise<string[]> {
    const repo = this.api.repo(repository);
    const { headCommit } = (await readPull(repo, number)).thread.pullRequest;
    if (headCommit !== head)
      throw new Error(`#${number} has moved on to ${headCommit}, whose checks run by themselves.`);
    const failed = (await readChecks(repo, head)).filter(
      ({ state, actions }) => state === 'failed' && actions,
    );
    for (const runId of new Set(failed.flatMap(({ actions }) => actions?.runId ?? [])))
      await repo.client.actions.reRunWorkflowFailedJobs({ ...repo.where, run_id: runId });
    return failed.map(({ name }) => name);
  }

  ensureOpen(wanted: PullRequestDraft): Promise<PullRequestThread> {
    const { repository, branch, base, title, body, draft = false } = wanted;
    const { client, where } = this.api.repo(repository);
    const create = async (): Promise<PullRequestThread> => {
      const content = { title: fitTitle(title, MAX_TITLE_LENGTH), body: fit(body) };
      const created = await client.pulls.create({
        ...where,
        ...content,
        head: branch,
        base,
        draft,
      });
      return pullRequestThread(created.data, repository);
    };
    return findOrOpen(wanted, () => this.readFrom(repository, branch), create, ALREADY_OPEN);
  }

  readDescription(repository: string, number: number): Promise<DescriptionSnapshot> {
    return readDescription(this.api.repo(repository), number);
  }

  edit(repository: string, number: number, changes: Partial<Description>): Promise<void> {
    return editDescription(this.api.repo(repository), number, changes);
  }

  ensureLabels(repository: string, number: number, names: string[]): Promise<string[]> {
    return ensureLabels(this.api.repo(repository), number, names);
  }

  search(repository: string, words: string[], limit: number): Promise<SearchResult[]> {
    return searchItems(this.api.repo(repository), words, limit);
  }

  async ensureReviewRequested(
    repository: string,
    number: number,
    reviewer: string,
    { again = false } = {},
  ): Promise<boolean> {
    const { client, where } = this.api.repo(repository);
    const pull = { ...where, pull_number: number };
    const reviews = await client.paginate(client.pulls.listReviews, {
      ...pull,
      per_page: 100,
    });
    if (!again && reviews.some(({ user }) => user?.login === reviewer)) return true;
    return client.pulls
      .requestReviewers({ ...pull, reviewers: [reviewer] })
      .then(() => true, when([403, 422], false));
  }

  async mergeFacts(repository: string, number: number): Promise<MergeFacts> {
    const { client, where } = this.api.repo(repository);
    const pull = { ...where, pull_number: number };
    const { draft = false, head, additions, deletions } = (await client.pulls.get(pull)).data;
    const reviews = await client.paginate(client.pulls.listReviews, {
      ...pull,
      per_page: 100,
    });
    // A plain comment leaves a reviewer's earlier verdict standing.
    const judged = reviews.filter(({ state }) =>
      ['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED'].includes(state),
    );
    const verdicts: MergeFacts['verdicts'] = [];
    for (const [login, { state, commit_id: commit }] of new Map(
      judged.map((review) => [review.user?.login, review]),
    )) {
      if (login && state !== 'DISMISSED' && (await canWrite(this.api.repo(repository), login)))
        verdicts.push({ approved: state === 'APPROVED', commit });
    }
    return { draft, headCommit: head.sha, changedLines: additions + deletions, verdicts };
  }

  async enableAutoMerge(
    repository: string,
    number: number,
    how: AutoMerge,
  ): Promise<'enabled' | 'merged'> {
    if (!this.api.merger)
      throw new Error('No second account is set up to merge as. Leave the merge to people.');
    return enableAutoMerge(this.api.repo(repository), this.api.merger, { ...how, number });
  }

  async ensureNoAutoMerge(repository: string, branch: string): Promise<boolean> {
    const armed = (await this.from(repository, branch, 'open')).filter((pull) => pull.auto_merge);
    for (const { node_id: id } of armed)
      await disableAutoMerge(this.api.repo(repository), this.api.merger, id);
    return armed.length > 0;
  }

  private async from(
    repository: string,
    branch: string,
    state: 'open' | 'all',
  ): Promise<ListedPull[]> {
    const { client, where } = this.api.repo(repository);
    // The repository may have gone to another owner since it was named.
    const { owner } = (await client.repos.get(where)).data;
    const { data } = await client.pulls.list({
      ...where,
      state,
      head: `${owner.login}:${branch}`,
    });
    return data.filter(({ head }) => head.ref === branch);
  }
}
