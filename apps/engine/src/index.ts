/** The engine alone changes domain state. It calls no model, and no network inside a transaction. */
import { BullModule } from '@nestjs/bullmq';

import {
  boot,
  port,
  readEnvironment,
  SERVICE_VARIABLES,
  VARIABLES,
  type RunningService,
} from '#service';
import { connectGitHub, Forge, Source } from '#sources';
import { ADMIN_CONTROLLERS, mountAdmin } from './admin/admin.js';
import { QueueBoard } from './admin/queue-board.js';
import { CommandsProcessor } from './commands/commands.processor.js';
import { HANDLERS } from './commands/handlers.js';
import { ENGINE_CONFIG, type EngineConfig } from './config.js';
import { Dispatcher } from './dispatch/dispatcher.js';
import { Sweep } from './dispatch/sweep.js';
import { RetryParked } from './effects/retry-parked.js';
import { EventFailures } from './intake/event-failures.js';
import { EventsProcessor } from './intake/events.processor.js';
import { Intake } from './intake/intake.js';
import { SaveSettings } from './settings/save-settings.js';
import { Grants } from './slots/grants.js';
import { LostReplicas } from './slots/lost-replicas.js';
import { Transactions } from './transactions/transactions.js';

export type { EngineConfig };

export function configure(env: NodeJS.ProcessEnv): EngineConfig {
  const { adminToken, githubUrl, githubToken, sweepMs } = VARIABLES;
  return readEnvironment(env, {
    ...SERVICE_VARIABLES,
    port: port('SUPERAGENT_PORT', 8420),
    adminToken,
    githubUrl,
    githubToken,
    sweepMs,
  });
}

export function start(config: EngineConfig): Promise<RunningService> {
  return boot('engine', config, async ({ queues, log }) => {
    const { source, forge } = await connectGitHub(config, log);
    return {
      imports: [
        // This only finds the processors. Jobs are added through `Queues`, as in every service.
        BullModule.forRoot({ connection: queues.connection }),
        BullModule.registerQueue(),
      ],
      controllers: ADMIN_CONTROLLERS,
      providers: [
        { provide: ENGINE_CONFIG, useValue: config },
        { provide: Source, useValue: source },
        { provide: Forge, useValue: forge },
        ...[Transactions, Dispatcher, Sweep, Grants, LostReplicas],
        ...[EventsProcessor, Intake, EventFailures],
        ...[CommandsProcessor, ...Object.values(HANDLERS)],
        ...[QueueBoard, RetryParked, SaveSettings],
      ],
      mount: (app) => mountAdmin(app, config.adminToken),
    };
  });
}
