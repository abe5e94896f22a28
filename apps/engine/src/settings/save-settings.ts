import { Injectable } from '@nestjs/common';
import { refuse, type Answer } from '#domain';
import { savePrompt, saveSettings, type PromptChange, type SettingsChange } from '#store';
import { Transactions } from '../transactions/transactions.js';
import { PolicyChanges } from './policy-changes.js';

@Injectable()
export class SaveSettings {
  constructor(
    private readonly transactions: Transactions,
    private readonly policyChanges: PolicyChanges,
  ) {}

  savePrompt(change: PromptChange): Promise<Answer> {
    return this.transactions.run({ actor: change.author, action: 'prompt.save' }, async (tx) => {
      if (!(await savePrompt(tx.db, change)))
        return stale(change.revision, `the ${change.name} prompt`);
      tx.committed.subjects.add(`prompt ${change.name}`);
      return { ok: true };
    });
  }

  /** Saves all of the groups, or none. */
  async save(changes: SettingsChange[]): Promise<Answer> {
    const [first] = changes;
    if (!first) return { ok: true };
    const announce = await this.policyChanges.prepare(changes);

    return this.transactions.run({ actor: first.author, action: 'settings.save' }, async (tx) => {
      await tx.db.query('SAVEPOINT unsaved');
      for (const change of changes) {
        if (await saveSettings(tx.db, change)) continue;
        await tx.db.query('ROLLBACK TO unsaved');
        return stale(change.revision, `the ${change.group} settings`);
      }
      await announce(tx);
      for (const { group } of changes) tx.committed.subjects.add(`settings ${group}`);
      tx.committed.slotsChanged = true;
      return { ok: true };
    });
  }
}

function stale(revision: number, subject: string): Answer {
  return refuse(
    `Revision ${revision} is not the newest of ${subject}. Read the newest, and repeat your change.`,
  );
}
