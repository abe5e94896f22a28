import { In } from 'typeorm';
import type { Subscription, Thread, Ticket, TicketState } from '#domain';
import type { Db } from './database.js';
import { unansweredInputs } from './inputs.js';
import { TABLES } from './tables.js';

export async function readTicketState(db: Db, ticket: Ticket): Promise<TicketState> {
  const ticketId = ticket.id;
  return {
    ticket,
    assignment: await db.findOneOrFail(TABLES.assignment, {
      where: { ticketId },
      order: { number: 'DESC' },
    }),
    following: await followedThreads(db, [ticketId]),
    unanswered: await unansweredInputs(db, ticketId),
    owned: await db.findBy(TABLES.ownership, { ticketId, state: 'open' }),
    changes: [],
  };
}

export async function followedThreads(
  db: Db,
  ticketIds: number[],
): Promise<{ subscription: Subscription; thread: Thread }[]> {
  const subscriptions = await db.find(TABLES.subscription, {
    where: { ticketId: In(ticketIds) },
    order: { createdAt: 'ASC' },
  });
  const threads = await db.findBy(TABLES.thread, {
    id: In(subscriptions.map(({ threadId }) => threadId)),
  });
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  return subscriptions.flatMap((subscription) => {
    const thread = byId.get(subscription.threadId);
    return thread ? [{ subscription, thread }] : [];
  });
}

/** Every Ticket that follows a Thread, open or ended, oldest first. `fully` leaves out mere context. */
export function followersOf(db: Db, threadId: string, { fully = false } = {}): Promise<Ticket[]> {
  return db
    .createQueryBuilder(TABLES.ticket, 't')
    .where(
      't.id IN (SELECT ticket_id FROM subscriptions WHERE thread_id = :threadId AND NOT (context_only AND :fully))',
      { threadId, fully },
    )
    .orderBy('t.id')
    .getMany();
}

export function openTicketsIn(db: Db, repositories: string[], most: number): Promise<Ticket[]> {
  return db
    .createQueryBuilder(TABLES.ticket, 't')
    .where('t.outcome IS NULL AND lower(t.repository) = ANY (:names)', {
      names: repositories.map((name) => name.toLowerCase()),
    })
    .orderBy('t.id', 'DESC')
    .limit(most)
    .getMany();
}
