import { Module } from '@nestjs/common';
import { SessionModule } from '../session/session.module.js';
import { WorkspacesModule } from '../workspaces/workspaces.module.js';
import { Router } from './router.js';
import { RouterRuns } from './router-runs.js';

/** Runs the Router's Sessions. */
@Module({
  imports: [SessionModule, WorkspacesModule],
  providers: [Router, RouterRuns],
  exports: [Router, RouterRuns],
})
export class RouterModule {}
