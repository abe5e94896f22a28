import { z } from 'zod';
import { headerToken, httpUrl, readEnvironment, type Variable } from '#contracts';
import type { PlatformEnvironment } from '../contract/definition.js';

export interface SlackConfig {
  botToken: string;
  url: string;
  /** It opens the socket. It is null where events come as requests to ingest. */
  appToken: string | null;
}

export const APP = {
  botToken: {
    name: 'SLACK_BOT_TOKEN',
    meaning: 'Turns Slack on, and signs the bot in.',
    secret: true,
    schema: headerToken.startsWith('xoxb-'),
    fix: "the Bot User OAuth Token on the app's OAuth & Permissions page, which starts with xoxb-",
  },
  url: {
    name: 'SLACK_API_URL',
    meaning: "Where Slack's Web API is.",
    schema: httpUrl.prefault('https://slack.com/api'),
    fix: 'an address such as https://slack.com/api',
  },
  events: {
    name: 'SLACK_EVENTS',
    meaning: 'How events reach ingest.',
    schema: z.enum(['socket', 'http']).default('socket'),
    fix: 'socket, or http to have Slack call /webhooks/slack',
  },
} satisfies Record<string, Variable<unknown>>;

export const SOCKET = {
  appToken: {
    name: 'SLACK_APP_TOKEN',
    meaning: 'Opens the socket. It is not needed if events come over HTTP.',
    secret: true,
    schema: headerToken.startsWith('xapp-'),
    fix: "an App-Level Token with connections:write, from the app's Basic Information page, which starts with xapp-",
  },
} satisfies Record<string, Variable<unknown>>;

/** This is needed only when events come over HTTP. */
export const WEBHOOK = {
  signingSecret: {
    name: 'SLACK_SIGNING_SECRET',
    meaning: 'Ingest checks the events that come over HTTP with it.',
    secret: true,
    schema: headerToken,
    fix: "the Signing Secret on the app's Basic Information page",
  },
} satisfies Record<string, Variable<unknown>>;

export const slackEnvironment: PlatformEnvironment<SlackConfig> = {
  variables: { ...APP, ...SOCKET, ...WEBHOOK },
  enabledBy: [APP.botToken, SOCKET.appToken],
  address: APP.url,
  needs: 'SLACK_BOT_TOKEN and SLACK_APP_TOKEN',
  read(env) {
    const overHttp = readEnvironment(env, { events: APP.events }).events === 'http';
    return overHttp
      ? { ...readEnvironment(env, APP), appToken: null }
      : readEnvironment(env, { ...APP, ...SOCKET });
  },
};
