import {
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Secrets, type Settings } from '#contracts';
import { platformNamed, Platforms, whyNoPush } from '#platforms';
import { Logger } from '#service';
import {
  claimAccessChecks,
  finishAccessCheck,
  planAccessChecks,
  readSettings,
  type CurrentSettings,
} from '#store';
import { Repeater } from '#timers';

const TICK_MS = 2000;
const CHECKS_AT_ONCE = 4;
const RECHECK_MS = 3_600_000;
/** A repository that has a problem is checked again after this long, times its failures so far. */
const RETRY_MS = 60_000;
const MAX_RETRY_MS = 600_000;

interface Listed {
  name: string;
  /** This is its Source's interval of polling, or null while that is paused. */
  seconds: number | null;
}

/** Checks that each repository exists and takes pushes: when it is added, and then every hour. */
@Injectable()
export class AccessChecks implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly rounds: Repeater;
  private settings: CurrentSettings | undefined;
  private revision: number | undefined;
  private revisionAtStart: number | undefined;

  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
    private readonly secrets: Secrets,
    private readonly log: Logger,
  ) {
    this.rounds = new Repeater(
      () => this.round(),
      (error) => log.warn({ error }, 'Checks of access are left to the next round'),
    );
  }

  async onApplicationBootstrap(): Promise<void> {
    // The first round may come after a save, so it cannot tell by itself what is new.
    this.revisionAtStart = (await readSettings(this.database.manager)).revisions.sources;
    this.rounds.every(TICK_MS).request();
  }

  /** Takes the settings that the Poller has just read. A change of the Sources starts a round. */
  noteSettings(settings: CurrentSettings): void {
    const isNew = settings.revisions.sources !== this.settings?.revisions.sources;
    this.settings = settings;
    if (isNew) this.rounds.request();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.rounds.stop();
  }

  private async round(): Promise<void> {
    const { settings } = this;
    if (!settings || this.revisionAtStart === undefined) return;
    const db = this.database.manager;
    const listed = this.listed(settings);
    if (this.revision !== settings.revisions.sources) {
      // Whoever saves the settings is waiting for the result. At a start, the first poll goes ahead.
      const isStart = settings.revisions.sources === this.revisionAtStart;
      const wanted = [...listed].map(([repository, { seconds }]) => ({
        repository,
        seconds: isStart ? (seconds ?? 0) : 0,
      }));
      await planAccessChecks(db, wanted);
      this.revision = settings.revisions.sources;
    }

    const active = [...listed].flatMap(([repository, { seconds }]) =>
      seconds === null ? [] : repository,
    );
    const scale = settings.deployment.backoffScale;
    const due = await claimAccessChecks(db, active, {
      limit: CHECKS_AT_ONCE,
      retryMs: RETRY_MS * scale,
    });
    await Promise.all(
      due.map(({ repository, failures }) =>
        this.check(
          listed.get(repository)?.name ?? repository,
          Math.min(RETRY_MS * (failures + 1), MAX_RETRY_MS) * scale,
        ),
      ),
    );
  }

  /** An outage says nothing about a repository, so it leaves the last result as it is. */
  private async check(name: string, retryMs: number): Promise<void> {
    try {
      const problem = this.secrets.redact(await whyNoPush(this.platforms.forge(name), name));
      await finishAccessCheck(
        this.database.manager,
        name.toLowerCase(),
        problem,
        problem ? retryMs : RECHECK_MS,
      );
    } catch (error) {
      this.log.debug({ error, repository: name }, 'A check of access is left for later');
    }
  }

  private listed({ sources }: Settings): Map<string, Listed> {
    const entries = this.platforms.sources.flatMap(([source, { polling }]) => {
      if (!polling) return [];
      const seconds = polling.intervalSeconds(sources);
      const names = platformNamed(source)?.scopes.summary(sources).repositories ?? [];
      return names.map((name) => [name.toLowerCase(), { name, seconds }] as const);
    });
    return new Map(entries);
  }
}
