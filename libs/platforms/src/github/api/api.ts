import type { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import { QUOTA_RESERVE } from '#contracts';
import type { Sender } from '#domain';
import type { SharedState } from '../../contract/definition.js';
import { Refusals } from '../../contract/refusals.js';
import { user } from '../shapes.js';
import { Installations } from './app.js';
import { authorised, trackRefusals, type Credential, type Grant } from './authorised.js';
import { createClient } from './client.js';
import { conditionalReads } from './conditional.js';
import { splitName, type GitHubConfig } from './config.js';
import type { Middleware } from './middleware.js';

const FORBIDDEN_TTL_MS = 10 * 60_000;

/** Holds one repository, with the client that may act in it. */
export interface Repo {
  /** This is the name in the settings. After a rename, GitHub redirects. */
  name: string;
  client: Octokit;
  where: { owner: string; repo: string };
  /** Remembers what the credential was recently refused here, since each refusal costs quota. */
  forbidden: LRUCache<string, true>;
  /** This is false while what is left of the quota is kept for answering people. */
  hasSpareQuota(): Promise<boolean>;
}

/** Calls GitHub's API as the agent, whether that is a user with a token or an App. */
export class GitHubApi {
  /** This client is for calls that belong to no repository. */
  readonly own: Octokit;
  /** GitHub credits a merge to whoever enabled it, so that is not the author's account. */
  readonly merger: Octokit | null;
  private readonly identity: Installations | Credential;
  private readonly conditional: Middleware;
  private readonly refusals: Refusals;
  private readonly repos = new LRUCache<string, Repo>({
    max: 1000,
    memoMethod: (name) => {
      const where = splitName(name);
      const client = this.clientOf(this.credential(name), where.owner);
      return {
        name,
        client,
        where,
        forbidden: new LRUCache({ max: 10, ttl: FORBIDDEN_TTL_MS }),
        hasSpareQuota: () => this.hasSpareQuota(name),
      };
    },
  });
  private agent: Sender | undefined;

  constructor(
    readonly config: GitHubConfig,
    private readonly shared: SharedState | null,
  ) {
    this.conditional = conditionalReads(shared?.replies);
    this.refusals = new Refusals(shared?.limits ?? null);
    this.identity =
      'token' in config
        ? fixed('GITHUB_TOKEN', config.token)
        : new Installations(config, shared?.secrets ?? null);
    this.own = this.clientOf(this.credential(null));
    this.merger = config.mergeToken
      ? this.clientOf(fixed('GITHUB_MERGE_TOKEN', config.mergeToken))
      : null;
  }

  get isApp(): boolean {
    return this.identity instanceof Installations;
  }

  /** This client acts as the App itself, and in no repository. */
  get app(): Octokit | null {
    return this.identity instanceof Installations ? this.identity.app : null;
  }

  repo(name: string): Repo {
    return this.repos.memo(name);
  }

  /** Returns a token for git. */
  grant(repository: string): Promise<Grant> {
    return this.credential(repository).grant();
  }

  async account(): Promise<Sender> {
    const { identity, own } = this;
    return (this.agent ??= user.parse(
      identity instanceof Installations
        ? (await own.users.getByUsername({ username: await identity.login() })).data
        : (await own.users.getAuthenticated()).data,
    ));
  }

  private async hasSpareQuota(repository: string): Promise<boolean> {
    const { account } = await this.grant(repository);
    return !(await this.shared?.limits.blockedMs(account, QUOTA_RESERVE.fromCi));
  }

  private credential(repository: string | null): Credential {
    const { identity } = this;
    return identity instanceof Installations ? identity.credential(repository) : identity;
  }

  private clientOf(credential: Credential, owner: string | null = null): Octokit {
    return createClient({ baseUrl: this.config.url }, [
      this.conditional,
      trackRefusals(credential, owner, this.refusals),
      authorised(credential, this.shared?.limits ?? null),
    ]);
  }
}

function fixed(variable: string, token: string): Credential {
  return {
    name: variable,
    refusalMessages: {
      invalid: `GitHub refuses ${variable}. It is wrong, expired or revoked: set it to a new token.`,
      suspended: `The account of ${variable} is suspended. Have it restored, or use another's token.`,
      singleSignOn: `An organization enforces SAML single sign-on, and ${variable} is not authorized for it. Choose "Configure SSO" beside the token, in its account's settings.`,
    },
    grant: () => Promise.resolve({ token, account: variable }),
  };
}
