import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { linksSection, withLinksSection, type Ticket } from '#domain';
import { EffectWorkers, Later, type Done, type EffectRun } from '#effects';
import { listeningStateOf, mayShow, Platforms, reviseDescription } from '#platforms';
import { byId, followedThreads, readSettings, TABLES } from '#store';

const SOON = new Later(1000);

/** Makes the pull requests of linked Tickets name each other. */
@Injectable()
export class LinkSections implements OnApplicationBootstrap {
  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
    private readonly workers: EffectWorkers,
  ) {}

  onApplicationBootstrap(): void {
    this.workers.consume('links', { concurrency: 2 }, (run) => this.update(run));
  }

  private async update({ effect: { payload } }: EffectRun<'links'>): Promise<Done | Later> {
    const db = this.database.manager;
    const ticket = await byId(db, TABLES.ticket, payload.ticketId);
    const { pulls } = this.platforms.forge(ticket.repository);
    const own = (await followedThreads(db, [ticket.id])).filter(
      ({ subscription }) => subscription.tie === 'opened',
    );
    if (!pulls || own.length === 0) return {};
    // A running Executor may be writing the description, and no forge has a conditional write.
    if (ticket.slot === 'held') return SOON;

    const settings = await readSettings(db);
    const section = linksSection(await this.linkedPullRequests(ticket), ticket.language);
    for (const { thread } of own) {
      const state = listeningStateOf(settings, thread);
      if (state === 'paused') return SOON;
      if (state === 'ignored') continue;
      await reviseDescription(pulls, ticket.repository, thread.number, ({ body }) => ({
        body: withLinksSection(body, section),
      }));
    }
    return {};
  }

  private async linkedPullRequests({ repository, mandate }: Ticket): Promise<string[]> {
    const followed = await followedThreads(this.database.manager, mandate.linked ?? []);
    const urls = [];
    for (const { subscription, thread } of followed) {
      if (!subscription.tie || thread.pullRequest?.state === 'closed') continue;
      if (await mayShow(this.platforms, { of: thread.repository, within: repository }))
        urls.push(thread.url);
    }
    return urls;
  }
}
