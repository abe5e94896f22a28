import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Secrets } from '#contracts';
import { Logger } from '#service';
import { isDeadlock, row, rows, type Db, writeAudit } from '#store';
import { adminCall } from './admin-call.js';
import { Transaction, type Committed } from './transaction.js';

const DEADLOCK_TRIES = 5;

/**
 * This timeout releases the locks of a frozen engine. A healthy transaction never idles, because it
 * makes no network call.
 */
const IDLE_TIMEOUT = `set_config('idle_in_transaction_session_timeout', '5s', true)`;

/** Says who asked for what. With a key, the work is done only once and its answer is stored. */
export interface Cause {
  actor: string;
  action: string;
  key?: string;
}

/**
 * Runs every change of domain state. It adds idempotency, the audit row and deadlock retry, and
 * dispatches after the commit.
 */
@Injectable()
export class Transactions {
  private readonly listeners: ((committed: Committed) => void)[] = [];

  constructor(
    private readonly database: DataSource,
    private readonly log: Logger,
    private readonly secrets: Secrets,
  ) {}

  onCommit(listener: (committed: Committed) => void): void {
    this.listeners.push(listener);
  }

  async run<Answer>(cause: Cause, work: (tx: Transaction) => Promise<Answer>): Promise<Answer> {
    for (let tries = 1; ; tries += 1) {
      try {
        const { answer, committed } = await this.database.transaction((db) =>
          this.attempt(db, cause, work),
        );
        for (const listener of this.listeners) listener(committed);

        for (const [fields, message] of committed.logs)
          this.log.info({ ...fields, action: cause.action }, message);
        return answer;
      } catch (error) {
        if (!isDeadlock(error) || tries === DEADLOCK_TRIES) throw error;
      }
    }
  }

  private async attempt<Answer>(
    db: Db,
    { actor, action, key: ownKey }: Cause,
    work: (tx: Transaction) => Promise<Answer>,
  ): Promise<{ answer: Answer; committed: Committed }> {
    // Work that a commit sets off inherits the call, and is told apart by its actor.
    const current = adminCall.getStore();
    const call = current?.actor === actor ? current : undefined;
    const key = ownKey ?? (call?.key && `${action} ${call.key}`);

    // A duplicate that is still running locks the key's row, so this waits and then reads its
    // answer.
    const { now, answer: stored } = await row<{ now: Date; answer?: { value: Answer } | null }>(
      db,
      key === undefined
        ? `SELECT now(), ${IDLE_TIMEOUT}`
        : `INSERT INTO commands (key) VALUES ($1) ON CONFLICT (key) DO UPDATE SET key = $1 RETURNING now(), answer, ${IDLE_TIMEOUT}`,
      key === undefined ? [] : [key],
    );
    const tx = new Transaction(db, now);
    if (stored) return { answer: stored.value, committed: tx.committed };

    const answer = await work(tx);
    const subjects = [...tx.committed.subjects];
    const details = call && { role: call.role, edits: this.secrets.redact(tx.committed.edits) };
    await Promise.all([
      key !== undefined &&
        rows(db, `UPDATE commands SET answer = $2 WHERE key = $1`, [key, { value: answer }]),
      subjects.length > 0 && writeAudit(db, actor, action, subjects, details),
    ]);
    return { answer, committed: tx.committed };
  }
}
