import { Injectable } from '@nestjs/common';
import { refuse, type Answer } from '#domain';
import { savePrompt, saveSettings, type PromptChange, type SettingsChange } from '#store';
import { Transactions } from '../transactions/transactions.js';

@Injectable()
export class SaveSettings {
  constructor(private readonly transactions: Transactions) {}

  savePrompt(change: PromptChange): Promise<Answer> {
    return this.transactions.run({ actor: change.author, action: 'prompt.save' }, async (tx) => {
      if (!(await savePrompt(tx.db, change)))
        return stale(change.revision, `the ${change.name} prompt`);
      tx.committed.subjects.add(`prompt ${change.name}`);
      return { ok: true };
    });
  }

  save(change: SettingsChange): Promise<Answer> {
    return this.transactions.run({ actor: change.author, action: 'settings.save' }, async (tx) => {
      if (!(await saveSettings(tx.db, change)))
        return stale(change.revision, `the ${change.group} settings`);
      tx.committed.subjects.add(`settings ${change.group}`);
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
