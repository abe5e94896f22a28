/** Ingest stores what the platforms send, and polls them for the rest. It decides nothing. */
import { raw } from 'express';
import {
  boot,
  optional,
  port,
  readPlatformsEnvironment,
  readServiceEnvironment,
  VARIABLES,
  type RunningService,
} from '#service';
import { GITHUB_WEBHOOK_LIMIT, Platforms } from '#sources';
import { INGEST_CONFIG, type IngestConfig } from './config.js';
import { Poller } from './polling/poller.js';
import { WebhooksController } from './webhooks.controller.js';

export type { IngestConfig };

export function configure(env: NodeJS.ProcessEnv): IngestConfig {
  const own = {
    port: port('SUPERAGENT_WEBHOOK_PORT', 8421),
    webhookSecret: optional(VARIABLES.webhookSecret),
    leaseMs: VARIABLES.leaseMs,
  };
  return { ...readServiceEnvironment(env, own), ...readPlatformsEnvironment(env) };
}

export function start(config: IngestConfig): Promise<RunningService> {
  return boot('ingest', config, async ({ log, secrets, limits }) => ({
    controllers: [WebhooksController],
    providers: [
      { provide: INGEST_CONFIG, useValue: config },
      { provide: Platforms, useValue: await Platforms.connect(config, log, { secrets, limits }) },
      Poller,
    ],
    mount: (app) =>
      app.use('/webhooks', raw({ type: () => true, limit: GITHUB_WEBHOOK_LIMIT, inflate: false })),
  }));
}
