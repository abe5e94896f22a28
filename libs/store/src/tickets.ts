import type { PlanPosting, Subscription, Thread, Ticket, TicketState } from '#domain';
import { rows, type Db } from './database.js';
import { unansweredInputs } from './inputs.js';
import { select } from './prepared-rows.js';
import { TABLES } from './tables.js';

export async function readTicketState(db: Db, ticket: Ticket): Promise<TicketState> {
  const { id } = ticket;
  const newest = 'WHERE ticket_id = $1 ORDER BY number DESC LIMIT 1';
  const [[assignment], following, unanswered, owned, postings] = await Promise.all([
    select(db, TABLES.assignment, newest, [id]),
    followedThreads(db, [id]),
    unansweredInputs(db, id),
    select(db, TABLES.ownership, `WHERE ticket_id = $1 AND state = 'open'`, [id]),
    planPostings(db, ticket),
  ]);
  if (!assignment) throw new Error(`Ticket ${id} has no Assignment.`);
  return { ticket, assignment, following, unanswered, owned, planPostings: postings, changes: [] };
}

/** A message that is being sent just now may be answered before the outbox has reported it. */
async function planPostings(db: Db, { plan, question }: Ticket): Promise<PlanPosting[]> {
  if (!plan || !question?.planRevision) return [];
  return rows(
    db,
    `SELECT m.thread_id AS "threadId", coalesce(m.sent_at, m.created_at) AS "postedAt" FROM messages m
     WHERE m.id = ANY ($1) AND (m.sent_at IS NOT NULL
       OR EXISTS (SELECT FROM effects WHERE kind = 'reply' AND key = m.id AND claim IS NOT NULL))`,
    [plan.messageIds],
  );
}

export async function followedThreads(
  db: Db,
  ticketIds: number[],
): Promise<{ subscription: Subscription; thread: Thread }[]> {
  const theirs = 'WHERE ticket_id = ANY ($1)';
  const [subscriptions, threads] = await Promise.all([
    select(db, TABLES.subscription, `${theirs} ORDER BY created_at`, [ticketIds]),
    select(db, TABLES.thread, `WHERE id IN (SELECT thread_id FROM subscriptions ${theirs})`, [
      ticketIds,
    ]),
  ]);
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  return subscriptions.flatMap((subscription) => {
    const thread = byId.get(subscription.threadId);
    return thread ? [{ subscription, thread }] : [];
  });
}

/**
 * Returns every open or ended Ticket that follows a Thread, oldest first. `fully` leaves out
 * context-only Subscriptions.
 */
export function followersOf(db: Db, threadId: string, { fully = false } = {}): Promise<Ticket[]> {
  return select(
    db,
    TABLES.ticket,
    `WHERE id IN (SELECT ticket_id FROM subscriptions WHERE thread_id = $1 AND NOT (context_only AND $2)) ORDER BY id`,
    [threadId, fully],
  );
}

export async function linkedTickets(db: Db, { mandate: { linked } }: Ticket): Promise<Ticket[]> {
  return linked ? select(db, TABLES.ticket, 'WHERE id = ANY ($1) ORDER BY id', [linked]) : [];
}

export function openTicketsIn(db: Db, repositories: string[], limit: number): Promise<Ticket[]> {
  return select(
    db,
    TABLES.ticket,
    'WHERE outcome IS NULL AND lower(repository) = ANY ($1) ORDER BY id DESC LIMIT $2',
    [repositories.map((name) => name.toLowerCase()), limit],
  );
}

/**
 * Returns the ids of the Tickets that an event on a Thread can change: its open followers, those
 * that it could reopen, and the one whose short name its branch has.
 */
export async function ticketsConcerned(
  db: Db,
  threadId: string,
  shortName: string | null,
): Promise<number[]> {
  const concerned = await rows<{ id: number }>(
    db,
    `SELECT t.id FROM subscriptions s JOIN tickets t ON t.id = s.ticket_id
     WHERE s.thread_id = $1 AND (t.outcome IS NULL OR t.outcome = 'closed' AND s.tie IS NOT NULL)
     UNION SELECT id FROM tickets WHERE short_name = $2`,
    [threadId, shortName],
  );
  return concerned.map(({ id }) => id);
}
