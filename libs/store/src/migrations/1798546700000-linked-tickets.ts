import type { MigrationInterface, QueryRunner } from 'typeorm';

// The constraint only becomes looser, so the previous release can run beside this one.
const SCHEMA = `
CREATE UNIQUE INDEX tickets_one_per_repository ON tickets (trigger_id, lower(repository));
ALTER TABLE tickets DROP CONSTRAINT tickets_trigger_id_key;
`;

export class LinkedTickets1798546700000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
