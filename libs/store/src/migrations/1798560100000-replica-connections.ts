import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
-- These are the connection that last renewed the lease, and the Redis channel that the replica listens on.
ALTER TABLE replicas ADD renewed_at timestamptz, ADD backend_pid integer, ADD channel text;
`;

export class ReplicaConnections1798560100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup to go back.'));
  }
}
