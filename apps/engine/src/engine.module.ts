import { BullModule } from '@nestjs/bullmq';
import { Module } from '@nestjs/common';
import { Queues } from '#queues';
import { AdminModule } from './admin/admin.module.js';
import { CommandsModule } from './commands/commands.module.js';
import { DigestModule } from './digest/digest.module.js';
import { DispatchModule } from './dispatch/dispatch.module.js';
import { EffectsModule } from './effects/effects.module.js';
import { EvalsModule } from './evals/evals.module.js';
import { FollowUpsModule } from './follow-ups/follow-ups.module.js';
import { HANDLERS } from './handlers.js';
import { IntakeModule } from './intake/intake.module.js';
import { LessonsModule } from './lessons/lessons.module.js';
import { MessagesModule } from './messages/messages.module.js';
import { MetricsModule } from './metrics/metrics.module.js';
import { PullRequestsModule } from './pull-requests/pull-requests.module.js';
import { RetentionModule } from './retention/retention.module.js';
import { ReviewsModule } from './reviews/reviews.module.js';
import { SettingsModule } from './settings/settings.module.js';
import { SlotsModule } from './slots/slots.module.js';
import { SweepModule } from './sweep/sweep.module.js';
import { TicketsModule } from './tickets/tickets.module.js';

@Module({
  imports: [
    // These only find the processors. Jobs are added through `Queues`, as in every service.
    BullModule.forRootAsync({
      inject: [Queues],
      useFactory: ({ connection }: Queues) => ({ connection }),
    }),
    BullModule.registerQueue(),
    CommandsModule.register(HANDLERS),
    AdminModule,
    DigestModule,
    DispatchModule,
    EffectsModule,
    EvalsModule,
    FollowUpsModule,
    IntakeModule,
    LessonsModule,
    MessagesModule,
    MetricsModule,
    PullRequestsModule,
    RetentionModule,
    ReviewsModule,
    SettingsModule,
    SlotsModule,
    SweepModule,
    TicketsModule,
  ],
})
export class EngineModule {}
