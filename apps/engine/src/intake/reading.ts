import { claimedShortName, hear, isRouted, updateThread, type Heard } from '#domain';
import type { Reading } from '#sources';
import { rows, TABLES, triggersById } from '#store';
import type { Transaction } from '../transactions/transaction.js';

/** Locks a Thread and the Tickets that it concerns, and stores what follows from a reading of it. */
export async function applyReading(
  tx: Transaction,
  { thread: seen, heard: all, openedBy }: Reading,
): Promise<void> {
  const thread = updateThread(await tx.ensureThread(seen), seen);
  const heard = await notYetRouted(tx, all);
  const shortName = openedBy && claimedShortName(thread);

  const concerned = await rows<{ id: number }>(
    tx.db,
    `SELECT t.id FROM subscriptions s JOIN tickets t ON t.id = s.ticket_id WHERE s.thread_id = $1 AND t.outcome IS NULL
     UNION SELECT id FROM tickets WHERE short_name = $2`,
    [thread.id, shortName],
  );
  const tickets = (await tx.lockTickets(concerned.map(({ id }) => id))).filter(
    ({ ticket }) => ticket.outcome === null,
  );

  const mayBind = openedBy && tickets.some(({ ticket }) => ticket.shortName === shortName);
  const received = mayBind
    ? await tx.db.find(TABLES.trigger, {
        where: { threadId: thread.id },
        order: { receivedAt: 'ASC', kind: 'ASC', occurredAt: 'ASC' },
      })
    : [];
  const binding = mayBind ? { openedBy, received: received.filter(isRouted) } : null;

  const quietMs = (await tx.settings()).sources.reviewQuietSeconds * 1000;
  await tx.apply(hear({ thread, heard, tickets, binding }, { now: tx.now, quietMs }));
}

/** Sound only under the Thread's lock, which every way of hearing one event must take. */
export async function notYetRouted(tx: Transaction, heard: Heard[]): Promise<Heard[]> {
  const known = (
    await triggersById(
      tx.db,
      heard.map(({ id }) => id),
    )
  ).filter(isRouted);
  return heard.filter(({ id }) => !known.some((trigger) => trigger.id === id));
}
