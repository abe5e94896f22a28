import { chosenSecret, headerToken, readEnvironment, type Variable } from '#contracts';
import type { PlatformEnvironment } from '../contract/definition.js';
import { serverUrl, type Server } from '../forges/server.js';

export interface GiteaConfig {
  /** The address of its pages, with the path that it is under and no slash at the end. */
  url: string;
  token: string;
  /** A second account's token, for merging. */
  mergeToken?: string;
}

export const TOKEN_SCOPES = 'write:repository, write:issue, read:user and read:organization';

export const GITEA = {
  url: {
    name: 'GITEA_URL',
    meaning: 'Turns Gitea on.',
    schema: serverUrl(/\/api\/v1$/),
    fix: 'the address of your Gitea or Forgejo, such as https://git.example.com or https://example.com/git',
  },
  token: {
    name: 'GITEA_TOKEN',
    meaning: 'Signs the agent in.',
    secret: true,
    schema: headerToken,
    fix: `a token of the agent's own account there, with the scopes ${TOKEN_SCOPES}`,
  },
  mergeToken: {
    name: 'GITEA_MERGE_TOKEN',
    meaning: 'The executor-pool enables auto-merge with it.',
    secret: true,
    schema: headerToken.optional(),
    fix: 'a token of a second account that may merge',
  },
  webhookSecret: {
    name: 'GITEA_WEBHOOK_SECRET',
    meaning: 'Ingest checks webhooks with it. Without it, `up` makes one.',
    secret: true,
    schema: chosenSecret.optional(),
    fix: "the secret of the repository's webhook, as one line of UTF-8",
  },
} satisfies Record<string, Variable<unknown>>;

export const giteaEnvironment: PlatformEnvironment<GiteaConfig> = {
  variables: GITEA,
  // Other tools read GITEA_TOKEN too, so that alone does not turn it on.
  enabledBy: [GITEA.url],
  address: GITEA.url,
  needs: 'GITEA_URL and GITEA_TOKEN',
  read: (env) =>
    readEnvironment(env, { url: GITEA.url, token: GITEA.token, mergeToken: GITEA.mergeToken }),
};

export const GITEA_SERVER: Server = {
  title: 'Gitea',
  url: GITEA.url,
  token: GITEA.token,
  scopes: `the scopes ${TOKEN_SCOPES}`,
};
