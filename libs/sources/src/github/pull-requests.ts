import type { Octokit } from '@octokit/rest';
import { messageOf, type PullRequestThread } from '#contracts';
import type { MergeFacts } from '#domain';
import type { AutoMerge, PullRequestDraft, PullRequests } from '../forge.js';
import { canWrite } from './allowlist.js';
import { createClient, splitName, statusOf, when, type GitHubConfig } from './client.js';
import { fit } from './outgoing.js';
import { pullRequestThread } from './shapes.js';

// Auto-merge exists only in the GraphQL API.
const ENABLE_AUTO_MERGE = `mutation ($id: ID!, $head: GitObjectID!, $how: PullRequestMergeMethod!) {
  enablePullRequestAutoMerge(input: { pullRequestId: $id, expectedHeadOid: $head, mergeMethod: $how }) { clientMutationId }
}`;
const DISABLE_AUTO_MERGE = `mutation ($id: ID!) {
  disablePullRequestAutoMerge(input: { pullRequestId: $id }) { clientMutationId }
}`;

type OpenPull = Awaited<ReturnType<Octokit['pulls']['list']>>['data'][number];

export class GitHubPullRequests implements PullRequests {
  readonly templatePath = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;
  /** GitHub credits a merge to whoever enabled it, so that is not the author's account. */
  private readonly merger: Octokit | null;

  constructor(
    private readonly client: Octokit,
    { url, mergeToken }: GitHubConfig,
  ) {
    this.merger = mergeToken ? createClient(url, mergeToken, 'GITHUB_MERGE_TOKEN') : null;
  }

  get canAutoMerge(): boolean {
    return this.merger !== null;
  }

  headRef(number: number): string {
    return `refs/pull/${number}/head`;
  }

  async read(repository: string, number: number): Promise<PullRequestThread> {
    return pullRequestThread(
      (await this.client.pulls.get({ ...splitName(repository), pull_number: number })).data,
    );
  }

  async ensureOpen({
    repository,
    branch,
    base,
    title,
    body,
  }: PullRequestDraft): Promise<PullRequestThread> {
    const content = { ...splitName(repository), title, body: fit(body) };
    try {
      return pullRequestThread(
        (await this.client.pulls.create({ ...content, head: branch, base })).data,
      );
    } catch (error) {
      // 422 says that it exists. After an outage, it may have been created all the same.
      const [existing] = [422, undefined].includes(statusOf(error))
        ? await this.openFrom(repository, branch)
        : [];
      if (!existing) throw error;
      return pullRequestThread(
        (await this.client.pulls.update({ ...content, pull_number: existing.number })).data,
      );
    }
  }

  async ensureReviewRequested(
    repository: string,
    number: number,
    reviewer: string,
  ): Promise<boolean> {
    const pull = { ...splitName(repository), pull_number: number };
    const reviews = await this.client.paginate(this.client.pulls.listReviews, {
      ...pull,
      per_page: 100,
    });
    if (reviews.some(({ user }) => user?.login === reviewer)) return true;
    return this.client.pulls
      .requestReviewers({ ...pull, reviewers: [reviewer] })
      .then(() => true, when([403, 422], false));
  }

  async mergeFacts(repository: string, number: number): Promise<MergeFacts> {
    const pull = { ...splitName(repository), pull_number: number };
    const { draft = false, head, additions, deletions } = (await this.client.pulls.get(pull)).data;
    const reviews = await this.client.paginate(this.client.pulls.listReviews, {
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
      if (login && state !== 'DISMISSED' && (await canWrite(this.client, repository, login)))
        verdicts.push({ approved: state === 'APPROVED', commit });
    }
    return { draft, headCommit: head.sha, changedLines: additions + deletions, verdicts };
  }

  async enableAutoMerge(
    repository: string,
    number: number,
    { headCommit, method }: AutoMerge,
  ): Promise<'enabled' | 'merged'> {
    if (!this.merger)
      throw new Error('No second account is set up to merge as. Leave the merge to people.');
    const pull = { ...splitName(repository), pull_number: number };
    const { node_id: id } = (await this.client.pulls.get(pull)).data;
    try {
      await this.merger.graphql(ENABLE_AUTO_MERGE, {
        id,
        head: headCommit,
        how: method.toUpperCase(),
      });
      return 'enabled';
    } catch (error) {
      // GitHub will not wait for requirements that are all met already.
      if (!/in clean status/i.test(messageOf(error))) throw error;
      await this.merger.pulls.merge({ ...pull, sha: headCommit, merge_method: method });
      return 'merged';
    }
  }

  async ensureNoAutoMerge(repository: string, branch: string): Promise<boolean> {
    const armed = (await this.openFrom(repository, branch)).filter((pull) => pull.auto_merge);
    for (const { node_id: id } of armed)
      await (this.merger ?? this.client).graphql(DISABLE_AUTO_MERGE, { id });
    return armed.length > 0;
  }

  private async openFrom(repository: string, branch: string): Promise<OpenPull[]> {
    const where = splitName(repository);
    const { data } = await this.client.pulls.list({
      ...where,
      state: 'open',
      head: `${where.owner}:${branch}`,
    });
    return data.filter(({ head }) => head.ref === branch);
  }
}
