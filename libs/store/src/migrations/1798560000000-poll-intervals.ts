import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
ALTER TABLE polls
  ADD added_at         timestamptz NOT NULL DEFAULT now(),
  ADD webhook_at       timestamptz,
  ADD news_at          timestamptz,
  ADD unsettled        boolean NOT NULL DEFAULT false,
  -- This is null unless the scope is polled less often than usual.
  ADD interval_seconds float8;

CREATE TABLE cached_replies (
  source   text NOT NULL,
  key      text NOT NULL,
  reply    text NOT NULL,
  saved_at timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (source, key)
);
CREATE INDEX cached_replies_oldest ON cached_replies (saved_at);
`;

export class PollIntervals1798560000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
