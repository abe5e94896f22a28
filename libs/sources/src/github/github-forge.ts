import { SetupError } from '#contracts';
import type { Forge, PullRequests, Repository } from '../forge.js';
import type { GitHubApi } from './api/api.js';
import { webOrigin } from './api/config.js';
import { when } from './api/failures.js';
import { GitHubPullRequests } from './pull-requests.js';

export class GitHubForge implements Forge {
  readonly source = 'github';
  readonly workflowPaths = ['.github/workflows', '.github/actions'];
  readonly pulls: PullRequests;

  constructor(private readonly api: GitHubApi) {
    this.pulls = new GitHubPullRequests(api);
  }

  async repository(name: string): Promise<Repository> {
    const { client, where } = this.api.repo(name);
    const found = await client.repos.get(where).catch(when([403, 404], null));
    if (!found)
      throw new SetupError(
        this.api.isApp
          ? `The App cannot see ${name}. Check the name, and install the App on it.`
          : `GITHUB_TOKEN cannot see ${name}. Check the name, and give the token's account access to it.`,
      );
    const agent = await this.api.account();
    const { token, mayPush } = await this.api.grant(name);
    const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
    return {
      defaultBranch: found.data.default_branch,
      // Not the reply's clone_url: the token goes only to the host that the operator named.
      remote: {
        url: `${webOrigin(this.api.config)}/${found.data.full_name}.git`,
        authorization: `Basic ${credentials}`,
      },
      committer: {
        name: agent.name,
        email: `${agent.id.replace('github:', '')}+${agent.name}@users.noreply.github.com`,
      },
      writable: mayPush ?? found.data.permissions?.push ?? true,
    };
  }

  repositoryAt(url: string, parent: string): string | null {
    const home = new URL(`${webOrigin(this.api.config)}/${parent}/`);
    const named = URL.parse(url.replace(/^[\w-]+@([^:/]+):/, 'ssh://$1/'), home.href);
    return named?.hostname === home.hostname
      ? (/^\/([^/]+\/[^/]+?)(\.git)?\/?$/.exec(named.pathname)?.[1] ?? null)
      : null;
  }
}
