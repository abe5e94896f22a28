import { SetupError } from '#contracts';
import type { Forge, PullRequests, Repository } from '../contract/forge.js';
import type { Reviews } from '../contract/reviews.js';
import { when } from '../contract/statuses.js';
import { repositoryUnder } from '../forges/remotes.js';
import { adviceFor } from './api/advice.js';
import type { GitHubApi } from './api/api.js';
import { noReplyHost, webOrigin } from './api/config.js';
import { GitHubPullRequests } from './pull-requests.js';
import { GitHubReviews } from './reviews/reviews.js';

/** git passes on a server's reason for a refusal only as text. */
const WORKFLOW_REFUSAL = /refusing to allow .+? to create or update workflow `(.+?)`/;
const SIGNATURE_REFUSAL = /^remote: .*Commits must have (verified|valid) signatures/m;

export class GitHubForge implements Forge {
  readonly source = 'github';
  readonly workflowPaths = ['.github/workflows', '.github/actions'];
  readonly pulls: PullRequests;
  readonly reviews: Reviews;

  constructor(private readonly api: GitHubApi) {
    this.pulls = new GitHubPullRequests(api);
    this.reviews = new GitHubReviews(api);
  }

  async repository(name: string): Promise<Repository> {
    const { client, where } = this.api.repo(name);
    const found = await client.repos.get(where).catch(when([403, 404], null));
    const { who, toSee, toPush } = adviceFor(this.api.config);
    if (!found) throw new SetupError(`${who} cannot see ${name}. ${toSee}`);
    const agent = await this.api.account();
    const { token, permissions } = await this.api.grant(name);
    const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
    const mayPush = permissions
      ? permissions.contents === 'write'
      : (found.data.permissions?.push ?? true);
    return {
      defaultBranch: found.data.default_branch,
      // The reply's clone_url is not used, so that the token goes only to the host that the
      // operator named.
      remote: {
        url: `${webOrigin(this.api.config)}/${found.data.full_name}.git`,
        authorization: `Basic ${credentials}`,
      },
      committer: {
        name: agent.name,
        email: `${agent.id.replace('github:', '')}+${agent.name}@${noReplyHost(this.api.config)}`,
      },
      cannotPush: mayPush ? null : `${who} cannot push to ${name}: ${toPush}`,
      isPublic: !found.data.private,
    };
  }

  repositoryAt(url: string, parent: string): string | null {
    return repositoryUnder(webOrigin(this.api.config), url, parent);
  }

  explainRefusedPush(output: string): string | null {
    if (SIGNATURE_REFUSAL.test(output))
      return this.api.isApp
        ? "GitHub refused the push, because the branch requires signed commits, and it verifies none that an App pushes. A person must let the App bypass that rule, or run Superagent with a user's token and a signing key."
        : "GitHub refused the push, because the branch requires signed commits. A person must give Superagent a signing key, and add it to the agent's GitHub account: `superagent doctor` says how.";
    const [, path] = WORKFLOW_REFUSAL.exec(output) ?? [];
    if (!path) return null;
    const { forWorkflows } = adviceFor(this.api.config);
    return `GitHub refused the push, because no branch there has this version of ${path}. If you did not change that file, fetch and merge the latest base branch, and push again. If you did, a person must act: ${forWorkflows}.`;
  }
}
