import { In } from 'typeorm';
import { sameRepository, type Ticket } from '#domain';
import {
  isPublic,
  listensTo,
  mayDirect,
  mayShow,
  parseRepository,
  type Platforms,
} from '#platforms';
import { byId, linkedTickets, readSettings, TABLES, triggersById, type Db } from '#store';
import { prompt } from '../session/prompts.js';

interface Reader {
  db: Db;
  platforms: Platforms;
  ticket: Ticket;
}

/**
 * Returns the linked Tickets whose repositories may be shown in this Ticket's own, and the repositories
 * that may not. The one where the request was made can be among those, even if it has no part.
 */
async function linkedWork({
  db,
  platforms,
  ticket,
}: Reader): Promise<{ shown: Ticket[]; hidden: string[] }> {
  const linked = await linkedTickets(db, ticket);
  const others = [linked.map(({ repository }) => repository), ticket.mandate.askedIn ?? []].flat();
  const hidden: string[] = [];
  for (const other of new Set(others))
    if (!(await mayShow(platforms, { of: other, within: ticket.repository }))) hidden.push(other);
  return { shown: linked.filter(({ repository }) => !hidden.includes(repository)), hidden };
}

/** Tells an Executor which part of the request is its own. It is empty for an ordinary Ticket. */
export async function describeLinks(reader: Reader): Promise<string> {
  const { repository, mandate } = reader.ticket;
  const { shown, hidden } = await linkedWork(reader);
  const parts = shown.map((other) => `- ${other.repository}: ${other.title}`).join('\n');
  return [
    (mandate.linked ?? mandate.askedIn) && prompt('notes/part', { repository }),
    mandate.askedIn && prompt('notes/asked-elsewhere', { repository: mandate.askedIn }),
    shown.length > 0 && prompt('notes/linked', { parts }),
    hidden.length > 0 && prompt('notes/linked-private'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns the linked Ticket in a repository, or throws if this Ticket may not read its branch now. */
export async function readableLink(reader: Reader, repository: string): Promise<Ticket> {
  const { db, platforms } = reader;
  const settings = await readSettings(db);
  const shown = (await linkedWork(reader)).shown.filter((one) =>
    listensTo(settings, one.repository),
  );
  const other = shown.find((one) => sameRepository(one.repository, repository));
  if (!other)
    throw new Error(
      `You can read only these: ${shown.map((one) => one.repository).join(', ') || 'there are none'}.`,
    );
  if (await isPublic(platforms, other.repository)) return other;

  // Whoever can direct this Ticket could have it repeat what it reads.
  const inputs = await db.findBy(TABLES.input, {
    ticketId: reader.ticket.id,
    trust: In(['person', 'listed-bot']),
  });
  const triggers = await triggersById(
    db,
    inputs.flatMap(({ triggerIds }) => triggerIds),
  );
  for (const trigger of new Map(triggers.map((one) => [one.sender.id, one])).values()) {
    const thread = await byId(db, TABLES.thread, trigger.threadId);
    if (!(await mayDirect({ platforms, settings, thread, trigger }, other.repository)))
      throw new Error(
        `${trigger.sender.name} has written to this Ticket, and is not known to have rights in that repository. You can no longer read it. Repeat nothing of what you have read there.`,
      );
  }
  return other;
}

/** Throws if a text that is about to be public names a private repository of the request. */
export async function requireNoPrivateName(reader: Reader, text: string): Promise<void> {
  const { hidden } = await linkedWork(reader);
  const names = text.toLowerCase().split(/[^\w./-]+/);
  const isNamed = (repository: string): boolean => {
    const path = `/${parseRepository(repository).name.toLowerCase()}/`;
    return names.some((name) => `/${name.replace(/\.(git\.?)?$/, '')}/`.includes(path));
  };
  if (hidden.some(isNamed))
    throw new Error('That names a private repository, and this one is public. Leave the name out.');
}
