import { Injectable } from '@nestjs/common';
import { DataSource, IsNull } from 'typeorm';
import { filter, updateThread, type Heard } from '#domain';
import { Platforms, type Normalised } from '#sources';
import {
  followedThreads,
  followersOf,
  readSettings,
  StoredSourceMemory,
  TABLES,
  type StoredEvent,
} from '#store';
import { Transactions, type Cause } from '../transactions/transactions.js';
import { dropStandIns, EventFailures } from './event-failures.js';
import { applyReading, notYetRouted } from './reading.js';

/** Turns a stored event into Triggers. The platform is asked first; then one transaction a Thread does it all. */
@Injectable()
export class Intake {
  constructor(
    private readonly database: DataSource,
    private readonly transactions: Transactions,
    private readonly failures: EventFailures,
    private readonly platforms: Platforms,
  ) {}

  async settle(id: string): Promise<void> {
    const event = await this.database.manager.findOneBy(TABLES.event, {
      id,
      settledAt: IsNull(),
      parkedAt: IsNull(),
    });
    if (!event) return;
    let normalised: Normalised | null = null;
    try {
      const settings = await readSettings(this.database.manager);
      normalised = await this.platforms.source(event.source).normalise(event, settings);
      await this.route(event, normalised);
    } catch (error) {
      await this.failures.record(event, normalised?.evident ?? null, error);
    }
  }

  private async route({ id, source }: StoredEvent, normalised: Normalised): Promise<void> {
    const { listened, evident } = normalised;
    const cause = { actor: source, action: 'event', eventId: id };
    const memory = new StoredSourceMemory(this.database.manager, source);
    const readings = listened ? await normalised.complete(memory) : [];
    for (const { thread, heard } of readings)
      if (thread.kind === 'issue') await this.catchUpOnMerges(heard, cause);

    // A transaction locks one Thread. Should this stop half-way, hearing again changes nothing.
    const last = readings.pop();
    for (const reading of readings)
      await this.transactions.run(cause, (tx) => applyReading(tx, reading));
    await this.transactions.run(cause, async (tx) => {
      // First, so that a twin which fails meanwhile leaves no stand-in behind.
      await tx.db.update(TABLES.event, { id }, { settledAt: tx.now, parkedAt: null });
      if (evident) await dropStandIns(tx, evident);
      if (last) await applyReading(tx, last);
      if (evident && !listened) {
        const thread = updateThread(await tx.ensureThread(evident.thread), evident.thread);
        await tx.apply(filter(thread, await notYetRouted(tx, evident.heard), tx.now));
      }
    });
  }

  /**
   * A merge closes the issue that it fixes, and the two events come in either order. Reading the
   * pull requests first keeps that close from waking an Executor whose work is done.
   */
  private async catchUpOnMerges(heard: Heard[], cause: Cause): Promise<void> {
    const closed = heard.find(({ kind }) => kind === 'closed');
    if (!closed) return;
    const db = this.database.manager;
    const open = (await followersOf(db, closed.threadId)).filter(({ outcome }) => outcome === null);
    for (const followed of await followedThreads(
      db,
      open.map(({ id }) => id),
    )) {
      const { repository, number, pullRequest } = followed.thread;
      const { pulls } = this.platforms.forge(repository);
      if (!pulls || pullRequest?.state !== 'open') continue;
      const thread = await pulls.read(repository, number);
      await this.transactions.run(cause, (tx) =>
        applyReading(tx, { thread, heard: [], openedBy: null }),
      );
    }
  }
}
