import type { Octokit } from '@octokit/rest';
import { SetupError, type PullRequestThread } from '#contracts';
import { Forge, type PullRequestDraft, type Repository } from '../forge.js';
import type { Source } from '../source.js';
import { splitName, statusOf, webOrigin, when, type GitHubConfig } from './client.js';
import { fit } from './outgoing.js';
import { pullRequestThread } from './shapes.js';

export class GitHubForge extends Forge {
  readonly templatePath = /^(\.github\/|docs\/)?pull_request_template(\.md|\.txt)?$/i;

  constructor(
    private readonly client: Octokit,
    private readonly config: GitHubConfig,
    private readonly source: Source,
  ) {
    super();
  }

  async repository(name: string): Promise<Repository> {
    const found = await this.client.repos.get(splitName(name)).catch(when([403, 404], null));
    if (!found)
      throw new SetupError(
        `GITHUB_TOKEN cannot see ${name}. Check the name, and give the token's account access to it.`,
      );
    const agent = await this.source.account();
    const credentials = Buffer.from(`x-access-token:${this.config.githubToken}`).toString('base64');
    return {
      defaultBranch: found.data.default_branch,
      // Not the reply's clone_url: the token goes only to the host that the operator named.
      remote: {
        url: `${webOrigin(this.config)}/${found.data.full_name}.git`,
        authorization: `Basic ${credentials}`,
      },
      committer: {
        name: agent.name,
        email: `${agent.id.replace('github:', '')}+${agent.name}@users.noreply.github.com`,
      },
      writable: found.data.permissions?.push ?? true,
    };
  }

  pullRequestRef(number: number): string {
    return `refs/pull/${number}/head`;
  }

  async readPullRequest(repository: string, number: number): Promise<PullRequestThread> {
    return pullRequestThread(
      (await this.client.pulls.get({ ...splitName(repository), pull_number: number })).data,
    );
  }

  async ensurePullRequest({
    repository,
    branch,
    base,
    title,
    body,
  }: PullRequestDraft): Promise<PullRequestThread> {
    const where = splitName(repository);
    const content = { ...where, title, body: fit(body) };
    const adopt = async (): Promise<PullRequestThread | null> => {
      const { data } = await this.client.pulls.list({
        ...where,
        state: 'open',
        head: `${where.owner}:${branch}`,
      });
      const existing = data.find(({ head }) => head.ref === branch);
      return existing
        ? pullRequestThread(
            (await this.client.pulls.update({ ...content, pull_number: existing.number })).data,
          )
        : null;
    };

    try {
      return pullRequestThread(
        (await this.client.pulls.create({ ...content, head: branch, base })).data,
      );
    } catch (error) {
      // 422 says that it exists. After an outage, it may have been created all the same.
      const adopted = [422, undefined].includes(statusOf(error)) ? await adopt() : null;
      if (adopted) return adopted;
      throw error;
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
}
