import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { complete, ModelError, type Model } from '#agent';
import { abridge, Secrets, storable } from '#contracts';
import { endModelOutage, isStoreOutage, noteModelOutage } from '#store';

const PROBE = {
  instructions: 'This is a health check.',
  text: 'Reply with one word.',
  maxTokens: 16,
};
const PROBE_MS = 20_000;

/** Tells a provider that fails for everyone from a request that fails, by asking it something trivial. */
@Injectable()
export class Providers {
  private readonly probing = new Map<string, Promise<boolean>>();

  constructor(
    private readonly database: DataSource,
    private readonly secrets: Secrets,
  ) {}

  /** Sessions that fail together share one probe. */
  isDown(model: Model): Promise<boolean> {
    const probe =
      this.probing.get(model.name) ??
      this.probe(model)
        .catch((error: unknown) => {
          // Without the store no Session can go on either, and the finding has yet to be recorded.
          if (isStoreOutage(error)) return true;
          throw error;
        })
        .finally(() => this.probing.delete(model.name));
    this.probing.set(model.name, probe);
    return probe;
  }

  /** Looks again soon at first, since most outages are blips, and then every `mostSeconds`. */
  async untilBack(model: Model, mostSeconds: number, signal: AbortSignal): Promise<void> {
    for (let seconds = 1; ; seconds *= 2) {
      await sleep(Math.min(seconds, mostSeconds) * 1000, null, { signal });
      if (!(await this.isDown(model))) return;
    }
  }

  private async probe(model: Model): Promise<boolean> {
    const db = this.database.manager;
    const failure = await complete({ model, ...PROBE, signal: AbortSignal.timeout(PROBE_MS) }).then(
      () => null,
      (error: unknown) =>
        error instanceof ModelError ? error.mayBeOutage && error.message : 'It does not answer.',
    );
    await (failure
      ? noteModelOutage(db, model.name, storable(abridge(this.secrets.redact(failure), 500)))
      : endModelOutage(db, model.name));
    return Boolean(failure);
  }
}
