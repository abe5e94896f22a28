import {
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Secrets } from '#contracts';
import { because } from '#domain';
import { EffectWorkers, Later, type Done, type EffectRun } from '#effects';
import { Platforms, listeningStateOf } from '#platforms';
import { byId, readSettings, TABLES } from '#store';
import { ReviewSender } from './review-sender.js';
import { SendLog } from './send-log.js';

const CONCURRENCY = 8;
const SOURCE_PAUSED = new Later(1000);
/** A platform may finish a request for up to ten seconds after its sender has disconnected. */
const WRITE_MS = 10_000;
/**
 * An older message may have been restored from a backup after it was sent, so even its first try
 * checks for a copy.
 */
const FRESH_MS = 30_000;

@Injectable()
export class Replies implements OnApplicationBootstrap, BeforeApplicationShutdown {
  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
    private readonly secrets: Secrets,
    private readonly workers: EffectWorkers,
    private readonly sendLog: SendLog,
    private readonly reviewSender: ReviewSender,
  ) {}

  onApplicationBootstrap(): void {
    this.workers.consume('reply', { concurrency: CONCURRENCY, sideEffectMs: WRITE_MS }, (run) =>
      this.send(run),
    );
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.workers.close();
  }

  private async send({ effect, signal }: EffectRun<'reply'>): Promise<Done | Later> {
    const db = this.database.manager;
    const [stored, settings] = await Promise.all([
      byId(db, TABLES.message, effect.payload.messageId),
      readSettings(db),
    ]);
    const message = this.secrets.redact(stored);
    const thread = await byId(db, TABLES.thread, message.threadId);
    const state = listeningStateOf(settings, thread);
    if (state === 'paused') return SOURCE_PAUSED;
    if (state === 'ignored')
      return { sending: { sent: false, ...because('dropped.not-listened-to') } };

    const outgoing = {
      thread,
      message,
      settings,
      maybeSent: effect.runs > 1 || Date.now() - message.createdAt.getTime() > FRESH_MS,
      signal,
    };
    const sending = message.review
      ? await this.reviewSender.send(outgoing, message.review)
      : await this.platforms.source(thread.source).ensureSent(outgoing);
    await this.sendLog.note(message, thread.source, sending);
    return { sending };
  }
}
