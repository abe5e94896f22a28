import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { sameRepository, type Thread, type Ticket, type Trigger } from '#domain';
import { TABLES, type Db } from '#store';
import type { Reader as ThreadReader } from '../session/discussion.js';
import { fence } from '../session/fence.js';
import { PAGING, readThreadPage, showPage } from '../session/paging.js';
import type { Origins } from '../workspaces/origins.js';
import { describeTicket, showToRouter } from './briefs.js';

export interface Reader extends ThreadReader {
  db: Db;
  origins: Origins;
  thread: Thread;
  /** These are the messages that are being decided. */
  batch: Trigger[];
  ticketsHere: Ticket[];
  /** Every sender of the batch may ask for work in these repositories, and so hear about them. */
  readable: string[];
  pageBytes: number;
  /** Only an Assessment may look at the code. */
  assessing: boolean;
}

export const readParameters = z.object({
  ticketId: z.int32().optional(),
  path: z.string().optional().describe('For an Assessment only. "." is the top folder.'),
  ...PAGING,
});
export const READ_DESCRIPTION =
  "Read more of this thread; or with ticketId, a Ticket's scope and latest Reports; or with path, a file or folder on the default branch.";

export function readTool(reader: Reader): Tool {
  return tool({
    name: 'read',
    description: READ_DESCRIPTION,
    parameters: readParameters,
    run: async ({ ticketId, path, page, message, delivered }, { signal }) => {
      const { thread, batch, pageBytes } = reader;
      const paged = (text: string): string => showPage(text, page ?? 1, pageBytes);
      if (path !== undefined) return paged(await readPath(reader, path, signal));
      if (ticketId !== undefined) return readTicket(reader, ticketId);
      const given = batch.filter(({ id }) => (message ? id === message : delivered));
      if (given.length > 0) return paged(given.map((one) => showToRouter(one, thread)).join('\n'));
      const wanted = { page, message: message || undefined };
      return (await readThreadPage(reader, thread, wanted, pageBytes)) ?? 'There is nothing more.';
    },
  });
}

async function readTicket(
  { db, thread, batch, ticketsHere, readable }: Reader,
  ticketId: number,
): Promise<string> {
  const ticket = await db.findOneBy(TABLES.ticket, { id: ticketId });
  // Rights in one linked Ticket's repository are no reason to hear another's Reports.
  const isHere = ticketsHere.some(
    ({ id, mandate: { linked, askedIn, requester } }) =>
      id === ticketId &&
      (!(linked ?? askedIn) || batch.every(({ sender }) => sender.id === requester.id)),
  );
  if (!ticket || !(isHere || readable.some((name) => sameRepository(name, ticket.repository))))
    throw new Error(
      `There is no such Ticket${thread.kind === 'chat' ? '' : ` in ${thread.repository}`}.`,
    );

  const reports = await db.find(TABLES.report, {
    where: { ticketId },
    order: { number: 'DESC' },
    take: 5,
  });
  const lines = reports.reverse().map(({ status, summary }) => `Report (${status}): ${summary}`);
  return fence(
    'host',
    {},
    [describeTicket(ticket), `Scope: ${ticket.mandate.scope}`, ...lines].join('\n'),
  );
}

async function readPath(
  { platforms, origins, thread: { repository }, readable, assessing }: Reader,
  given: string,
  signal: AbortSignal,
): Promise<string> {
  if (!assessing)
    throw new Error(
      'Files are for an Assessment. For a request, the Executor will look at the code.',
    );
  if (!readable.some((name) => sameRepository(name, repository)))
    throw new Error('This thread has no repository that can be read.');
  const path = given.replace(/^\.?\/|^\.$/, '');
  if (/(^|\/)AGENTS\.md$/i.test(path)) throw new Error('That file is for the Executor.');

  const { defaultBranch: branch, remote } = await platforms
    .forge(repository)
    .repository(repository);
  const { mirror } = origins.of(repository);
  await mirror.update(remote, [], signal);
  const text = await mirror.show(branch, path, signal);
  if (text === null)
    throw new Error(
      `${branch} has no ${path}, or it is too large to read. Read its folder to see what is there.`,
    );
  return fence('file', { name: path, branch }, text);
}
