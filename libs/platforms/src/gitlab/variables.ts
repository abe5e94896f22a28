import { chosenSecret, headerToken, readEnvironment, type Variable } from '#contracts';
import type { PlatformEnvironment } from '../contract/definition.js';
import { serverUrl, type Server } from '../forges/server.js';

export interface GitLabConfig {
  /** The address of its pages, with the path that it is under and no slash at the end. */
  url: string;
  token: string;
  /** A second account's token, for merging. */
  mergeToken?: string;
}

export const GITLAB = {
  url: {
    name: 'GITLAB_URL',
    meaning: 'Turns GitLab on.',
    schema: serverUrl(/\/api\/v4$/),
    fix: 'https://gitlab.com, or the address of your own GitLab, such as https://example.com/gitlab',
  },
  token: {
    name: 'GITLAB_TOKEN',
    meaning: 'Signs the agent in.',
    secret: true,
    schema: headerToken,
    fix: "an access token of the agent's own account there, with the scope api",
  },
  mergeToken: {
    name: 'GITLAB_MERGE_TOKEN',
    meaning: 'The executor-pool enables auto-merge with it.',
    secret: true,
    schema: headerToken.optional(),
    fix: 'an access token of a second account that may merge, with the scope api',
  },
  webhookSecret: {
    name: 'GITLAB_WEBHOOK_SECRET',
    meaning: 'Ingest checks webhooks with it. Without it, `up` makes one.',
    secret: true,
    schema: chosenSecret.optional(),
    fix: "the secret token of the project's webhook, as one line",
  },
} satisfies Record<string, Variable<unknown>>;

export const GITLAB_SERVER: Server = {
  title: 'GitLab',
  url: GITLAB.url,
  token: GITLAB.token,
  scopes: 'the scope api',
};

export const gitlabEnvironment: PlatformEnvironment<GitLabConfig> = {
  variables: GITLAB,
  // Other tools read GITLAB_TOKEN too, and a company's token must not go to gitlab.com by default.
  enabledBy: [GITLAB.url],
  address: GITLAB.url,
  needs: 'GITLAB_URL and GITLAB_TOKEN',
  read: (env) =>
    readEnvironment(env, { url: GITLAB.url, token: GITLAB.token, mergeToken: GITLAB.mergeToken }),
};
