import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE SEQUENCE lesson_ids AS integer;

CREATE TABLE lessons (
  id               integer PRIMARY KEY,
  repository       text NOT NULL,
  text             text NOT NULL,
  trigger_id       text NOT NULL REFERENCES triggers,
  teacher          text NOT NULL,
  source_url       text NOT NULL,
  language         text NOT NULL,
  owes_reply       boolean NOT NULL,
  state            text NOT NULL,
  branch           text,
  pull_request_url text,
  created_at       timestamptz NOT NULL
);
CREATE INDEX lessons_by_repository ON lessons (lower(repository), id);
`;

export class Lessons1798546710000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
