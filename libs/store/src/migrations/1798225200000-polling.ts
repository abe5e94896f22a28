import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE polls (
  source          text NOT NULL,
  scope           text NOT NULL,
  holder          uuid,
  held_until      timestamptz NOT NULL DEFAULT now(),
  polled_at       timestamptz NOT NULL DEFAULT now(),
  cursors         jsonb NOT NULL DEFAULT '{}',
  last_success_at timestamptz,
  failures        integer NOT NULL DEFAULT 0,
  last_error      text,
  malformed       integer NOT NULL DEFAULT 0,
  last_malformed  text[] NOT NULL DEFAULT '{}',
  unreadable      jsonb NOT NULL DEFAULT '[]',
  PRIMARY KEY (source, scope)
);

CREATE TABLE rate_limits (
  source        text NOT NULL,
  account       text NOT NULL,
  quota         integer,
  remaining     integer,
  resets_at     timestamptz,
  blocked_until timestamptz,
  last_write_at timestamptz,
  PRIMARY KEY (source, account)
);

CREATE INDEX threads_by_repository ON threads (source, lower(repository), kind);
`;

export class Polling1798225200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
