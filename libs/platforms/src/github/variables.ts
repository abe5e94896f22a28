import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import {
  chosenSecret,
  headerToken,
  httpUrl,
  isSet,
  readEnvironment,
  SIGNING_KEY,
  type Variable,
} from '#contracts';
import type { PlatformEnvironment } from '../contract/definition.js';
import type { GitHubConfig } from './api/config.js';

/** A file of variables has one line for each, so there the key's line breaks are written as \n. */
const privateKey = z.string().transform((pem, context) => {
  try {
    return createPrivateKey(pem.replaceAll('\\n', '\n'))
      .export({ type: 'pkcs8', format: 'pem' })
      .toString();
  } catch {
    context.addIssue('It is not a private key.');
    return z.NEVER;
  }
});

export const GITHUB = {
  url: {
    name: 'GITHUB_API_URL',
    meaning: 'The GitHub that is used. Change it for Enterprise Server.',
    schema: httpUrl.default('https://api.github.com'),
    fix: "GitHub's API address, such as https://github.example.com/api/v3",
  },
  token: {
    name: 'GITHUB_TOKEN',
    meaning: 'Turns GitHub on, and signs the agent in.',
    secret: true,
    schema: headerToken,
    fix: "a token of the agent's own GitHub account, best a classic one with the scopes repo and workflow (or set GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY)",
  },
  appId: {
    name: 'GITHUB_APP_ID',
    meaning: "Makes a GitHub App the agent's account, in place of the token.",
    schema: z.string().regex(/^\d+$/),
    fix: "the number on the App's settings page",
  },
  privateKey: {
    name: 'GITHUB_APP_PRIVATE_KEY',
    meaning: 'Signs the App in.',
    secret: true,
    schema: privateKey,
    fix: "the whole .pem file that the App's settings page gave you",
  },
  mergeToken: {
    name: 'GITHUB_MERGE_TOKEN',
    meaning: 'The executor-pool enables auto-merge with it.',
    secret: true,
    schema: headerToken.optional(),
    fix: 'a token of a second account that may merge',
  },
  webhookSecret: {
    name: 'GITHUB_WEBHOOK_SECRET',
    meaning: 'Ingest checks webhooks with it. Without it, `up` makes one.',
    secret: true,
    schema: chosenSecret.optional(),
    fix: "the secret of the repository's webhook, as one line of UTF-8",
  },
} satisfies Record<string, Variable<unknown>>;

export const githubEnvironment: PlatformEnvironment<GitHubConfig> = {
  variables: GITHUB,
  enabledBy: [GITHUB.token, GITHUB.appId, GITHUB.privateKey],
  address: GITHUB.url,
  needs: 'GITHUB_TOKEN',
  read(env) {
    const { url, token, appId, privateKey: key, mergeToken } = GITHUB;
    const shared = { url, mergeToken, signing: SIGNING_KEY };
    const noToken = {
      ...token,
      schema: z.undefined(),
      fix: 'nothing: GITHUB_APP_ID makes the App the account',
    };
    if (!isSet(env, appId) && !isSet(env, key)) {
      const { signing, ...config } = readEnvironment(env, { ...shared, token });
      return { ...config, signingKey: signing?.publicKey };
    }
    const read = readEnvironment(env, { ...shared, noToken, appId, privateKey: key });
    return {
      url: read.url,
      appId: read.appId,
      privateKey: read.privateKey,
      mergeToken: read.mergeToken,
      signingKey: read.signing?.publicKey,
    };
  },
};
