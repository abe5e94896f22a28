import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { sameRepository, type Thread } from '#domain';
import type { Platforms } from '#sources';
import { TABLES, type Db } from '#store';
import { background } from '../session/background.js';
import { fence } from '../session/fence.js';
import { describeTicket } from './briefs.js';

export function readTool(db: Db, platforms: Platforms, thread: Thread): Tool {
  const { repository } = thread;
  return tool({
    name: 'read',
    description: "Read more of this thread, or with ticketId a Ticket's scope and latest Reports.",
    parameters: z.object({ ticketId: z.int32().optional() }),
    run: async ({ ticketId }) => {
      if (ticketId === undefined)
        return (await background(platforms, thread, 48_000)) || 'There is nothing more.';

      const ticket = await db.findOneBy(TABLES.ticket, { id: ticketId });
      if (!ticket || !sameRepository(ticket.repository, repository))
        throw new Error(`There is no such Ticket in ${repository}.`);
      const reports = await db.find(TABLES.report, {
        where: { ticketId },
        order: { number: 'DESC' },
        take: 5,
      });
      const lines = reports
        .reverse()
        .map(({ status, summary }) => `Report (${status}): ${summary}`);
      return fence(
        'host',
        {},
        [describeTicket(ticket), `Scope: ${ticket.mandate.scope}`, ...lines].join('\n'),
      );
    },
  });
}
