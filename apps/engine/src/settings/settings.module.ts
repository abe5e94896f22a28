import { Module } from '@nestjs/common';
import { TicketsModule } from '../tickets/tickets.module.js';
import { TransactionsModule } from '../transactions/transactions.module.js';
import { PolicyChanges } from './policy-changes.js';
import { PolicyTrials } from './policy-trials.js';
import { SaveSettings } from './save-settings.js';
import { UnlistedRepositories } from './unlisted-repositories.js';

/** Tries and saves settings, and applies them to the Tickets and Evals that are open. */
@Module({
  imports: [TransactionsModule, TicketsModule],
  providers: [SaveSettings, PolicyChanges, PolicyTrials, UnlistedRepositories],
  exports: [PolicyTrials, SaveSettings],
})
export class SettingsModule {}
