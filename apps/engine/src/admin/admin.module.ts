import { Module } from '@nestjs/common';
import { AccessModule } from './access/access.module.js';
import { AuditModule } from './audit/audit.module.js';
import { AdminEvalsModule } from './evals/evals.module.js';
import { Idempotency } from './http/idempotency.js';
import { LessonsModule } from './lessons/lessons.module.js';
import { LiveModule } from './live/live.module.js';
import { OverviewModule } from './overview/overview.module.js';
import { ParkedModule } from './parked/parked.module.js';
import { PauseModule } from './pause/pause.module.js';
import { QueueBoardModule } from './queue-board/queue-board.module.js';
import { RequestersModule } from './requesters/requesters.module.js';
import { RequestsModule } from './requests/requests.module.js';
import { SchedulesModule } from './schedules/schedules.module.js';
import { SearchModule } from './search/search.module.js';
import { AdminSettingsModule } from './settings/settings.module.js';
import { AdminThreadsModule } from './threads/threads.module.js';
import { AdminTicketsModule } from './tickets/tickets.module.js';
import { AdminTriggersModule } from './triggers/triggers.module.js';
import { UsageModule } from './usage/usage.module.js';

/** The admin API. OpenAPI lists the routes in the order of these modules. */
@Module({
  imports: [
    OverviewModule,
    AdminTriggersModule,
    AdminEvalsModule,
    AdminTicketsModule,
    AdminThreadsModule,
    RequestsModule,
    RequestersModule,
    LessonsModule,
    SchedulesModule,
    SearchModule,
    LiveModule,
    ParkedModule,
    PauseModule,
    AdminSettingsModule,
    UsageModule,
    AuditModule,
    AccessModule,
    QueueBoardModule,
  ],
  providers: [Idempotency],
})
export class AdminModule {}
