/** Ingest stores what the platforms send, before it answers them. It decides nothing. */
import { raw } from 'express';
import {
  boot,
  port,
  readServiceEnvironment,
  VARIABLES,
  type RunningService,
  type ServiceConfig,
} from '#service';
import { GITHUB_WEBHOOK_LIMIT } from '#sources';
import { WEBHOOK_SECRET, WebhooksController } from './webhooks.controller.js';

export interface IngestConfig extends ServiceConfig {
  webhookSecret: string;
}

export function configure(env: NodeJS.ProcessEnv): IngestConfig {
  return readServiceEnvironment(env, {
    port: port('SUPERAGENT_WEBHOOK_PORT', 8421),
    webhookSecret: VARIABLES.webhookSecret,
  });
}

export function start(config: IngestConfig): Promise<RunningService> {
  return boot('ingest', config, () => ({
    controllers: [WebhooksController],
    providers: [{ provide: WEBHOOK_SECRET, useValue: config.webhookSecret }],
    mount: (app) =>
      app.use('/webhooks', raw({ type: () => true, limit: GITHUB_WEBHOOK_LIMIT, inflate: false })),
  }));
}
