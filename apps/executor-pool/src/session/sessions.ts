import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { connectModel, type Model } from '#agent';
import type { ModelSettings } from '#contracts';
import { appendHistory, openSession, readHistory, type Fence } from '#store';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Session } from './session.js';

@Injectable()
export class Sessions {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
  ) {}

  /** A Session keeps the model that it was created with, whatever the settings say later. */
  async modelOf(id: string, settings: ModelSettings): Promise<Model> {
    const chosen = await openSession(this.database.manager, id, {
      ...settings,
      name: settings.name ?? this.config.model,
    });
    return connectModel(chosen, this.config);
  }

  async load(id: string, model: Model, fence: Fence): Promise<Session> {
    const db = this.database.manager;
    const session = new Session(id, model, await readHistory(db, id), (entry) =>
      appendHistory(db, id, entry, fence),
    );
    await session.closeInterruptedCalls();
    return session;
  }
}
