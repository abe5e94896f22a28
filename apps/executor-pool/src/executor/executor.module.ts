import { Module } from '@nestjs/common';
import { TeamTools } from '../mcp/team-tools.js';
import { LeaseModule } from '../replica/lease.module.js';
import { SessionModule } from '../session/session.module.js';
import { WorkspacesModule } from '../workspaces/workspaces.module.js';
import { BackgroundJobs } from './background-jobs.js';
import { Executors } from './executors.js';
import { HeadStarts } from './head-starts.js';
import { Launcher } from './launcher.js';

/** Runs an Executor for each Ticket that holds a slot on this replica. */
@Module({
  imports: [LeaseModule, SessionModule, WorkspacesModule],
  providers: [BackgroundJobs, Executors, HeadStarts, Launcher, TeamTools],
  exports: [BackgroundJobs, Executors],
})
export class ExecutorModule {}
