import { Module } from '@nestjs/common';
import { AccessChecks } from './access-checks.js';
import { PollIntervals } from './intervals.js';
import { Poller } from './poller.js';

/** Polls each scope of each Source when it is due. */
@Module({
  providers: [Poller, PollIntervals, AccessChecks],
  exports: [PollIntervals],
})
export class PollingModule {}
