import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { connectModel, ModelSetupError, type Model } from '#agent';
import { modelSettings, Secrets, type CommandName, type ModelSettings } from '#contracts';
import {
  appendHistory,
  openSession,
  readRecentHistory,
  readSettings,
  wasCarriedOut,
  type Fence,
} from '#store';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { notePrices, storedModel } from './model-records.js';
import { refusalNotes } from './refusals.js';
import { Session, type Meter } from './session.js';

/**
 * Each of these commands is all that its tool does, so the engine's record of it shows how an
 * interrupted call ended.
 */
const WHOLE_CALLS: CommandName[] = [
  'lessons.teach',
  'ticket.follow',
  'ticket.hand-back',
  'ticket.reply',
  'ticket.review',
];

@Injectable()
export class Sessions implements OnApplicationBootstrap {
  private readonly models = new Map<string, Model>();

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly secrets: Secrets,
  ) {}

  /**
   * Connects the Executor's model early, so that the Overview can warn about it before the first
   * Ticket runs.
   */
  async onApplicationBootstrap(): Promise<void> {
    const { execution } = await readSettings(this.database.manager);
    await this.connect(execution.model).catch((error: unknown) => {
      if (!(error instanceof ModelSetupError)) throw error;
    });
  }

  /**
   * An Executor's Session keeps the model that it was created with, unless a Retry has `named`
   * another. While the settings still name that model, changes to its other fields apply.
   */
  async modelOf(id: string, settings: ModelSettings, named: string | null = null): Promise<Model> {
    const db = this.database.manager;
    const current = { ...settings, name: settings.name ?? this.config.model };
    const stored = await storedModel(db, id);
    const name = named ?? stored?.name ?? current.name;
    const other = stored && name === stored.name ? stored : modelSettings.parse({ name });
    const model = await this.connect(
      name === current.name ? settings : { ...other, silenceSeconds: settings.silenceSeconds },
    );
    // The Session is created only now, so that an invalid model name is not stored.
    if (!stored) await openSession(db, id, current);
    return model;
  }

  /**
   * Each model is connected once, so it remembers the parameter changes that its server asked for.
   */
  async connect(settings: ModelSettings): Promise<Model> {
    const key = JSON.stringify(settings);
    const known = this.models.get(key);
    if (known) return known;
    const model = connectModel(settings, this.config);
    if (settings.prices === null) await notePrices(this.database.manager, settings.name, model);
    this.models.set(key, model);
    return model;
  }

  async load(id: string, model: Model, fence: Fence, meter: Meter): Promise<Session> {
    const db = this.database.manager;
    const session = new Session({
      id,
      model,
      meter,
      ...(await readRecentHistory(db, id, refusalNotes())),
      secrets: this.secrets,
      store: (entry) => appendHistory(db, id, entry, fence),
    });
    await session.closeInterruptedCalls((key) => wasCarriedOut(db, WHOLE_CALLS, key));
    return session;
  }

  /**
   * Creates a Session for a subagent, which does not outlive its replica. Only its result and its
   * spend are stored.
   */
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
