import type { Octokit } from '@octokit/rest';
import { SetupError } from '#contracts';
import type { Forge, PullRequests, Repository } from '../forge.js';
import { splitName, webOrigin, when, type GitHubConfig } from './client.js';
import type { GitHubSource } from './github-source.js';
import { GitHubPullRequests } from './pull-requests.js';

export class GitHubForge implements Forge {
  readonly source = 'github';
  readonly workflowPaths = ['.github/workflows', '.github/actions'];
  readonly pulls: PullRequests;

  constructor(
    private readonly client: Octokit,
    private readonly config: GitHubConfig,
    private readonly github: GitHubSource,
  ) {
    this.pulls = new GitHubPullRequests(client, config);
  }

  async repository(name: string): Promise<Repository> {
    const found = await this.client.repos.get(splitName(name)).catch(when([403, 404], null));
    if (!found)
      throw new SetupError(
        `GITHUB_TOKEN cannot see ${name}. Check the name, and give the token's account access to it.`,
      );
    const agent = await this.github.account();
    const credentials = Buffer.from(`x-access-token:${this.config.token}`).toString('base64');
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

  repositoryAt(url: string, parent: string): string | null {
    const home = new URL(`${webOrigin(this.config)}/${parent}/`);
    const named = URL.parse(url.replace(/^[\w-]+@([^:/]+):/, 'ssh://$1/'), home.href);
    return named?.hostname === home.hostname
      ? (/^\/([^/]+\/[^/]+?)(\.git)?\/?$/.exec(named.pathname)?.[1] ?? null)
      : null;
  }
}
