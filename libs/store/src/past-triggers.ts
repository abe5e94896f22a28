import type { Thread, Ticket, Trigger } from '#domain';
import { adHocRows, type Db } from './database.js';
import { columnsOf, select } from './prepared-rows.js';
import { TABLES } from './tables.js';
import { askedByRouterAt } from './triggers.js';

const PAGE_SIZE = 500;

/** Holds a stored Trigger with its Thread as the Gate found that. Its text is only the start. */
export interface PastTrigger {
  trigger: Trigger;
  thread: Thread;
  /** These Tickets followed the Thread fully when it arrived. */
  tickets: Ticket[];
  /** The Router had just asked this sender something there. */
  asked: string | null;
}

/** The Gate reads neither of these whole, and they are what can make a row large. */
const COLUMNS = columnsOf(TABLES.trigger)
  .replace('"text" AS', `left(btrim(text, E' \\t\\r\\n'), 100) AS`)
  .replace('"detail" AS', `detail - '{opening,code,ci,links}'::text[] AS`);

const PAGE = `
  SELECT ${COLUMNS}, received_at::text AS position, (${askedByRouterAt('t.thread_id', 't.received_at')}) AS asked,
    owner_ids || ARRAY(SELECT ticket_id FROM subscriptions s
      WHERE s.thread_id = t.thread_id AND NOT s.context_only AND s.created_at < t.received_at) AS followers
  FROM triggers t WHERE (received_at, id) < ($1::timestamptz, $2) ORDER BY received_at DESC, id DESC LIMIT $3`;

type Row = Trigger & { position: string; asked: string | null; followers: number[] };

/** Yields the newest `limit` Triggers a page at a time, newest first. */
export async function* pastTriggers(db: Db, limit: number): AsyncGenerator<PastTrigger[]> {
  let after = ['infinity', ''];
  for (let left = limit; left > 0; left -= PAGE_SIZE) {
    const page = await adHocRows<Row>(db, PAGE, [...after, Math.min(left, PAGE_SIZE)]);
    const last = page.at(-1);
    if (!last) return;
    after = [last.position, last.id];

    const withIds = 'WHERE id = ANY ($1)';
    const threads = await select(db, TABLES.thread, withIds, [page.map((one) => one.threadId)]);
    const tickets = await select(db, TABLES.ticket, withIds, [
      page.flatMap((one) => one.followers),
    ]);
    const threadsById = new Map(threads.map((thread) => [thread.id, thread]));
    yield page.flatMap((trigger) => {
      const { threadId, followers, asked } = trigger;
      const thread = threadsById.get(threadId);
      const own = tickets.filter(({ id }) => followers.includes(id));
      return thread ? { trigger, thread, tickets: own, asked } : [];
    });
  }
}
