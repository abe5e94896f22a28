import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { connectModel, type Model } from '#agent';
import { modelSettings, Secrets, type CommandName, type ModelSettings } from '#contracts';
import { appendHistory, openSession, readHistory, wasCarriedOut, type Fence } from '#store';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Session, type Meter } from './session.js';

/** Each is all that its tool does, so the engine's record of it says how an interrupted call ended. */
const WHOLE_CALLS: CommandName[] = ['ticket.follow', 'ticket.hand-back', 'ticket.reply'];

@Injectable()
export class Sessions {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly secrets: Secrets,
  ) {}

  /** A Session keeps the model that it was created with, whatever the settings say later, unless `named`. */
  async modelOf(id: string, settings: ModelSettings, named: string | null = null): Promise<Model> {
    const current = { ...settings, name: settings.name ?? this.config.model };
    const own = await openSession(this.database.manager, id, current);
    if (named === null) return connectModel(own, this.config);
    return connectModel(
      named === current.name ? current : modelSettings.parse({ name: named }),
      this.config,
    );
  }

  async load(id: string, model: Model, fence: Fence, meter: Meter): Promise<Session> {
    const db = this.database.manager;
    const history = await readHistory(db, id);
    const session = new Session({
      id,
      model,
      meter,
      history,
      secrets: this.secrets,
      store: (entry) => appendHistory(db, id, entry, fence),
    });
    await session.closeInterruptedCalls((key) => wasCarriedOut(db, WHOLE_CALLS, key));
    return session;
  }

  /** For a subagent, which does not outlive its replica. Only its result and its spend are stored. */
  inMemory(id: string, model: Model, meter: Meter): Session {
    return new Session({
      id,
      model,
      meter,
      history: [],
      secrets: this.secrets,
      store: () => Promise.resolve(true),
    });
  }
}
