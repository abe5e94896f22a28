import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import { latestEnded, withBars, type MandateBasis, type Ticket } from '#domain';
import { barredFrom, chatExcludes, listensTo, mayDirect, Platforms, scopeOf } from '#platforms';
import { byId, followersOf, TABLES } from '#store';

/**
 * Looks up the current basis of a Mandate. It may call a platform, so it runs before the
 * transaction.
 */
@Injectable()
export class Mandates {
  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
  ) {}

  async basisOf(ticket: Ticket, settings: Settings): Promise<MandateBasis> {
    const db = this.database.manager;
    const request = await byId(db, TABLES.trigger, ticket.triggerId);
    const thread = await byId(db, TABLES.thread, request.threadId);
    const scope = scopeOf(settings, thread, request.scope);
    const listed =
      scope.hears !== 'nothing' &&
      (await this.platforms.source(thread.source).isListed(request.sender, thread, settings));
    const barred =
      scope.hears === 'nothing'
        ? []
        : await barredFrom(this.platforms, { ...request, listed }, thread, settings);
    const asking = { platforms: this.platforms, settings, thread, trigger: request };
    const hasLostRights =
      ticket.mandate.askedIn !== undefined &&
      listensTo(settings, ticket.repository) &&
      !(await mayDirect(asking, ticket.repository));
    return {
      request: withBars(request, hasLostRights ? [...barred, ticket.repository] : barred),
      listed,
      scope,
      repositoryIsListenedTo: listensTo(settings, ticket.repository),
      chatExcludesRepository: chatExcludes(settings, thread, ticket.repository),
    };
  }

  /**
   * Returns the basis for the only Ticket that this Thread could resume: the one that ended last.
   * A chat resumes none outside its repositories, wherever that was first asked for.
   */
  async latestEndedOn(
    threadId: string,
    settings: Settings,
  ): Promise<{ ticketId: number; basis: MandateBasis } | null> {
    const db = this.database.manager;
    const ticket = latestEnded(await followersOf(db, threadId, { fully: true }));
    if (!ticket) return null;
    const isElsewhere = ticket.threadId !== threadId;
    if (
      isElsewhere &&
      chatExcludes(settings, await byId(db, TABLES.thread, threadId), ticket.repository)
    )
      return null;
    return { ticketId: ticket.id, basis: await this.basisOf(ticket, settings) };
  }
}
