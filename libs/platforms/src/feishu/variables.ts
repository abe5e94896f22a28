import { z } from 'zod';
import { chosenSecret, headerToken, httpUrl, readEnvironment, type Variable } from '#contracts';
import type { PlatformEnvironment } from '../contract/definition.js';
import type { FeishuConfig } from './api/config.js';

const DOMAINS: Partial<Record<string, string>> = {
  feishu: 'https://open.feishu.cn',
  'open.feishu.cn': 'https://open.feishu.cn',
  lark: 'https://open.larksuite.com',
  'open.larksuite.com': 'https://open.larksuite.com',
};

export const APP = {
  appId: {
    name: 'FEISHU_APP_ID',
    meaning: "Turns Feishu on, and names the agent's app.",
    // With an id of any other form, the SDK would never connect, and would say so only in its log.
    schema: z.string().regex(/^cli_[\da-fA-F]{16}$/),
    fix: "the App ID on the app's Credentials page, which is cli_ and 16 hexadecimal digits",
  },
  appSecret: {
    name: 'FEISHU_APP_SECRET',
    meaning: 'Signs the app in.',
    secret: true,
    schema: headerToken,
    fix: "the App Secret on the app's Credentials page",
  },
  url: {
    name: 'FEISHU_DOMAIN',
    meaning: 'Chooses between Feishu and Lark.',
    schema: z
      .string()
      .transform((given) => DOMAINS[given.toLowerCase()] ?? given)
      .pipe(httpUrl)
      .prefault('feishu'),
    fix: 'feishu, lark, or an address such as https://open.feishu.cn',
  },
  events: {
    name: 'FEISHU_EVENTS',
    meaning: 'How events reach ingest.',
    schema: z.enum(['connection', 'http']).default('connection'),
    fix: 'connection, or http to have Feishu call /webhooks/feishu',
  },
} satisfies Record<string, Variable<unknown>>;

/** These are needed only when events come over HTTP. */
export const WEBHOOK_KEYS = {
  verificationToken: {
    name: 'FEISHU_VERIFICATION_TOKEN',
    meaning: 'Ingest checks it in each event that comes over HTTP.',
    secret: true,
    schema: headerToken,
    fix: "the Verification Token under the app's Events & Callbacks, Encryption Strategy",
  },
  encryptKey: {
    name: 'FEISHU_ENCRYPT_KEY',
    meaning: 'Ingest decrypts the events that come over HTTP with it.',
    secret: true,
    schema: chosenSecret,
    fix: "the Encrypt Key under the app's Events & Callbacks, Encryption Strategy",
  },
} satisfies Record<string, Variable<unknown>>;

export const feishuEnvironment: PlatformEnvironment<FeishuConfig> = {
  variables: { ...APP, ...WEBHOOK_KEYS },
  enabledBy: [APP.appId, APP.appSecret],
  address: APP.url,
  needs: 'FEISHU_APP_ID and FEISHU_APP_SECRET',
  read: (env) => readEnvironment(env, APP),
};
