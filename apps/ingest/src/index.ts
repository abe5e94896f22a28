/** Ingest stores what the platforms send, and polls them for the rest. It decides nothing. */
import { raw, type RequestHandler } from 'express';
import { QUOTA_RESERVE } from '#contracts';
import { PLATFORMS, Platforms, webhookReceivers } from '#platforms';
import {
  boot,
  port,
  readPlatformsEnvironment,
  readServiceEnvironment,
  VARIABLES,
  type RunningService,
} from '#service';
import { StoredRateLimits, StoredReplyCache } from '#store';
import { INGEST_CONFIG, type IngestConfig } from './config.js';
import { IngestModule } from './ingest.module.js';
import { limitWebhookMemory } from './webhook-memory.js';

export type { IngestConfig };

export function configure(env: NodeJS.ProcessEnv): IngestConfig {
  const own = {
    port: port('SUPERAGENT_WEBHOOK_PORT', 8421),
    leaseMs: VARIABLES.leaseMs,
  };
  const config = { ...readServiceEnvironment(env, own), ...readPlatformsEnvironment(env) };
  return { ...config, receivers: webhookReceivers(env, config) };
}

export function start(config: IngestConfig): Promise<RunningService> {
  return boot('ingest', config, async ({ log, secrets, database: { manager: db } }) => ({
    module: IngestModule,
    providers: [
      { provide: INGEST_CONFIG, useValue: config },
      {
        provide: Platforms,
        useValue: await Platforms.connect(config, log, {
          secrets,
          limits: (source) => new StoredRateLimits(db, source, QUOTA_RESERVE.fromPolling),
          replies: (source) => new StoredReplyCache(db, source),
        }),
      },
    ],
    mount(app) {
      app.use('/webhooks', limitWebhookMemory());
      for (const { name, webhook } of PLATFORMS)
        if (webhook) app.use(`/webhooks/${name}`, bytes(webhook.limit));
    },
  }));
}

/** Keeps the raw body, since a signature covers the bytes as they were sent. */
function bytes(limit: string): RequestHandler {
  return raw({ type: () => true, limit, inflate: false });
}
