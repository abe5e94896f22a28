import { In } from 'typeorm';
import type { SourceMemory, WatchedPull } from '#contracts';
import type { Message, Thread, Trigger } from '#domain';
import { rows, type Db } from './database.js';
import { TABLES } from './tables.js';

export class StoredSourceMemory implements SourceMemory {
  constructor(
    private readonly db: Db,
    private readonly source: string,
  ) {}

  async watchedPulls(repository: string, followDays: number): Promise<WatchedPull[]> {
    const watched = await rows<{ id: string; active: boolean }>(
      this.db,
      `SELECT h.id, bool_or(t.outcome IS NULL) AS active
       FROM threads h JOIN subscriptions s ON s.thread_id = h.id JOIN tickets t ON t.id = s.ticket_id
       WHERE h.source = $1 AND lower(h.repository) = lower($2) AND h.kind = 'pull-request'
       GROUP BY h.id
       HAVING bool_or(t.outcome IS NULL)
         OR greatest(max(t.ended_at), (SELECT max(received_at) FROM triggers WHERE thread_id = h.id)) > now() - $3 * interval '1 day'`,
      [this.source, repository, followDays],
    );
    const active = new Map(watched.map((one) => [one.id, one.active]));
    const threads = await this.db.findBy(TABLES.thread, { id: In([...active.keys()]) });
    return threads.map((thread) => ({ thread, active: active.get(thread.id) ?? false }));
  }

  followedPulls(): Promise<{ repository: string; number: number }[]> {
    return rows(
      this.db,
      `SELECT DISTINCT h.repository, h.number
       FROM tickets t JOIN subscriptions s ON s.ticket_id = t.id JOIN threads h ON h.id = s.thread_id
       WHERE t.outcome IS NULL AND h.source = $1 AND h.kind = 'pull-request' ORDER BY 1, 2`,
      [this.source],
    );
  }

  async lastBranchFailure(repository: string): Promise<Trigger['detail']['ci']> {
    const [last] = await rows<Pick<Trigger, 'detail'>>(
      this.db,
      `SELECT g.detail FROM threads h JOIN triggers g ON g.thread_id = h.id
       WHERE h.source = $1 AND lower(h.repository) = lower($2) AND h.kind = 'branch'
       ORDER BY g.received_at DESC LIMIT 1`,
      [this.source, repository],
    );
    return last?.detail.ci;
  }

  thread(id: string): Promise<Thread | null> {
    return this.db.findOneBy(TABLES.thread, { id });
  }

  async threadIds(prefix: string): Promise<string[]> {
    const found = await rows<{ id: string }>(
      this.db,
      `SELECT id FROM threads WHERE source = $1 AND starts_with(id, $2)`,
      [this.source, prefix],
    );
    return found.map(({ id }) => id);
  }

  trigger(id: string): Promise<Trigger | null> {
    return this.db.findOneBy(TABLES.trigger, { id });
  }

  message(id: string): Promise<Message | null> {
    return this.db.findOneBy(TABLES.message, { id });
  }

  answered(followDays: number): Promise<{ threadId: string; replyTo: string }[]> {
    return rows(
      this.db,
      `SELECT DISTINCT m.thread_id AS "threadId", m.reply_to AS "replyTo"
       FROM messages m JOIN threads h ON h.id = m.thread_id
       WHERE h.source = $1 AND m.reply_to IS NOT NULL AND m.dropped_at IS NULL
         AND (m.created_at > now() - $2 * interval '1 day' OR m.ticket_id IN (SELECT id FROM tickets WHERE outcome IS NULL))`,
      [this.source, followDays],
    );
  }

  async eventState(delivery: string): Promise<'absent' | 'waiting' | 'done'> {
    const [event] = await rows<{ waiting: boolean }>(
      this.db,
      `SELECT settled_at IS NULL AND parked_at IS NULL AS waiting FROM events WHERE source = $1 AND delivery = $2`,
      [this.source, delivery],
    );
    return !event ? 'absent' : event.waiting ? 'waiting' : 'done';
  }
}
