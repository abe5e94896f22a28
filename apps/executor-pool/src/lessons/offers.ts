import { randomUUID } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { repositorySettings, Secrets } from '#contracts';
import { Later, type Done, type EffectRun } from '#effects';
import { isForgePaused, listensTo, Platforms } from '#platforms';
import { CommandClient } from '#queues';
import { byId, lessonsOf, readSettings, TABLES } from '#store';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { accepted } from '../session/accepted.js';
import { Origins } from '../workspaces/origins.js';
import { Offer } from './offer.js';
import { rethrowAsOutage } from './outage.js';

const SOURCE_PAUSED = new Later(1000);

/** Proposes lessons on the forge. It runs here since it needs a mirror, but it takes no slot or model. */
@Injectable()
export class Offers {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly origins: Origins,
    private readonly secrets: Secrets,
  ) {}

  async update({ effect, signal }: EffectRun<'lessons'>): Promise<Done | Later> {
    const db = this.database.manager;
    const { repository } = effect.payload;
    const settings = await readSettings(db);
    if (!listensTo(settings, repository)) return {};
    if (isForgePaused(settings, repository)) return SOURCE_PAUSED;

    const forge = this.platforms.forge(repository);
    const details = await forge.repository(repository);
    const { lessons: isEnabled, signOff } = repositorySettings(settings, repository);
    const key = this.config.signingKey?.privateKey ?? null;
    const offer = new Offer({
      repository,
      forge,
      details,
      mirror: this.origins.of(repository).mirror,
      signing: { committer: details.committer, key, signOff },
      isEnabled,
      read: async () => this.secrets.redact(await lessonsOf(db, repository)),
      store: async (updates) => {
        const call = { key: randomUUID(), signal };
        accepted(await this.commands.send('lessons.update', { repository, updates }, call));
      },
      askForReview: async ({ triggerId }, { number }) => {
        const { sender } = await byId(db, TABLES.trigger, triggerId);
        // A name from another Source may be somebody else's login here.
        if (sender.id.startsWith(`${forge.source}:`))
          await forge.pulls?.ensureReviewRequested(repository, number, sender.name);
      },
      signal,
    });
    await offer.run().catch(rethrowAsOutage);
    return {};
  }
}
