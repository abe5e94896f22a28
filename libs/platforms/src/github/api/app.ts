import { createAppAuth, type InstallationAccessTokenAuthentication } from '@octokit/auth-app';
import type { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import { CredentialRefused, type Secrets } from '#contracts';
import type { Credential, Grant } from './authorised.js';
import { createClient } from './client.js';
import { splitName, type GitHubApp } from './config.js';
import { classify, type RefusalMessages } from './failures.js';

/** A token is renewed this long before it ends, so that no fetch or push outlives it. */
const MARGIN_MS = 15 * 60_000;
const INSTALLATION_TTL_MS = 10 * 60_000;

const REFUSAL_MESSAGES: RefusalMessages = {
  invalid:
    "GitHub refuses the App. Check that GITHUB_APP_PRIVATE_KEY is a current key of the App in GITHUB_APP_ID, and this machine's clock.",
  suspended:
    "An installation of the App in GITHUB_APP_ID is suspended. Unsuspend it in its owner's settings, under GitHub Apps.",
  singleSignOn:
    "An organization's SAML single sign-on refuses the App in GITHUB_APP_ID. Install it there again.",
};

/** A GitHub App acts in each repository with a short-lived token of its installation there. */
export class Installations {
  readonly app: Octokit;
  private readonly ids = new LRUCache<string, number>({
    max: 10_000,
    ttl: INSTALLATION_TTL_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (repository) =>
      (await this.app.apps.getRepoInstallation(splitName(repository))).data.id,
  });

  constructor(
    { url, appId, privateKey }: GitHubApp & { url: string },
    private readonly secrets: Secrets | null,
  ) {
    this.app = createClient(
      { baseUrl: url, authStrategy: createAppAuth, auth: { appId, privateKey } },
      [
        (_request, send) =>
          send().catch((error: unknown) => {
            throw classify(error, REFUSAL_MESSAGES);
          }),
      ],
    );
  }

  /** With no repository, this uses any installation. */
  credential(repository: string | null): Credential {
    const installation = (): Promise<number> =>
      repository === null ? this.anyInstallation() : this.ids.forceFetch(repository);
    return {
      name: 'GITHUB_APP_ID',
      refusalMessages: REFUSAL_MESSAGES,
      grant: async (refused) => {
        // The App may have been reinstalled.
        if (refused && repository !== null) this.ids.delete(repository);
        return this.grant(await installation(), refused);
      },
    };
  }

  async login(): Promise<string> {
    return `${String((await this.app.apps.getAuthenticated()).data?.slug)}[bot]`;
  }

  private async anyInstallation(): Promise<number> {
    const { data } = await this.app.apps.listInstallations({ per_page: 100 });
    const live = data.find((installation) => !installation.suspended_at);
    if (live) return live.id;
    throw new CredentialRefused(
      data.length > 0
        ? REFUSAL_MESSAGES.suspended
        : 'The App in GITHUB_APP_ID is installed nowhere. Install it on your repositories.',
    );
  }

  private async grant(installationId: number, refused?: Grant): Promise<Grant> {
    const ask = (refresh: boolean): Promise<InstallationAccessTokenAuthentication> =>
      this.app.auth({
        type: 'installation',
        installationId,
        refresh,
      }) as Promise<InstallationAccessTokenAuthentication>;
    const kept = await ask(false);
    const stale =
      kept.token === refused?.token || Date.parse(kept.expiresAt) - Date.now() < MARGIN_MS;
    const { token, expiresAt, permissions } = stale ? await ask(true) : kept;
    this.secrets?.add(token, new Date(expiresAt));
    return {
      token,
      account: `installation ${installationId}`,
      permissions,
    };
  }
}
