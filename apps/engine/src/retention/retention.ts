import {
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import { because } from '#domain';
import { Logger } from '#service';
import { readSettings, rows } from '#store';
import { Repeater } from '#timers';

const EVERY_MS = 3_600_000;
const BATCH = 1000;
const ERASED = because('trigger.erased');

/**
 * Selects a small batch and skips locked rows, so several engines can clear a backlog without
 * blocking other work.
 */
const oldest = (table: string, key: string, time: string, condition = 'true'): string =>
  `${key} IN (SELECT ${key} FROM ${table} WHERE ${condition} AND ${time} < now() - $1 * interval '1 day'
              ORDER BY ${time} LIMIT ${BATCH} FOR UPDATE SKIP LOCKED) RETURNING ${key}`;

const EXPIRIES: [days: keyof Settings['deployment']['retention'], sql: string][] = [
  // The row stays, so the same event is still recognised as a duplicate.
  [
    'triggerBodyDays',
    `UPDATE triggers SET text = '', edited_text = NULL, reason = reason || ' ${ERASED.reason}',
       reason_codes = reason_codes || '${JSON.stringify(ERASED.reasonCodes)}',
       detail = detail - '{title,opening,code,imageUrls,links}'::text[] || '{"erased": true}'
     WHERE ${oldest('triggers', 'id', 'received_at', `disposition IN ('filtered', 'rejected') AND NOT detail ? 'erased'`)}`,
  ],
  ['eventDays', `DELETE FROM events WHERE ${oldest('events', 'id', 'settled_at')}`],
  ['commandDays', `DELETE FROM commands WHERE ${oldest('commands', 'key', 'created_at')}`],
];

/** All the work of such a Ticket is in its repository, and a resume starts a new branch. */
const MERGED_CHECKPOINTS = `DELETE FROM checkpoints WHERE ticket_id IN (
  SELECT id FROM checkpoints JOIN tickets ON id = ticket_id
  WHERE outcome = 'merged' AND report ->> 'status' = 'ready' FOR SHARE OF tickets SKIP LOCKED)`;

/** Removes records from Postgres once their retention period is over. */
@Injectable()
export class Retention implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly rounds: Repeater;

  constructor(
    private readonly database: DataSource,
    log: Logger,
  ) {
    this.rounds = new Repeater(
      () => this.round(),
      (error) => log.warn({ error }, 'Old records are left to the next round'),
    );
  }

  onApplicationBootstrap(): void {
    this.rounds.request();
    this.rounds.every(EVERY_MS);
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.rounds.stop();
  }

  private async round(): Promise<void> {
    const db = this.database.manager;
    const { retention } = (await readSettings(db)).deployment;
    for (const [days, sql] of EXPIRIES)
      if ((await rows(db, sql, [retention[days]])).length === BATCH) this.rounds.request();
    await rows(db, MERGED_CHECKPOINTS);
  }
}
