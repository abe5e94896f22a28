import { Injectable } from '@nestjs/common';
import { refuse, type Answer } from '#domain';
import { saveSettings, type SettingsChange } from '#store';
import { Transactions } from '../transactions/transactions.js';

@Injectable()
export class SaveSettings {
  constructor(private readonly transactions: Transactions) {}

  save(change: SettingsChange): Promise<Answer> {
    return this.transactions.run({ actor: change.author, action: 'settings.save' }, async (tx) => {
      if (!(await saveSettings(tx.db, change))) {
        return refuse(
          `Revision ${change.revision} is not the newest of the ${change.group} settings. Read them again, and repeat your change.`,
        );
      }
      tx.committed.subjects.add(`settings ${change.group}`);
      tx.committed.slotsChanged = true;
      return { ok: true };
    });
  }
}
