import { StandardSchemaValidationPipe } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { json } from 'express';
import { map } from 'rxjs';
import { Secrets } from '#contracts';
import { requireToken, signIn } from './access.js';
import { OverviewController } from './overview.controller.js';
import { ParkedController } from './parked.controller.js';
import { PromptsController } from './prompts.controller.js';
import { QueueBoard, QUEUE_BOARD_PATH } from './queue-board.js';
import { RequestsController } from './requests.controller.js';
import { SettingsController } from './settings.controller.js';
import { SteeringController } from './steering.controller.js';
import { TicketsController } from './tickets.controller.js';
import { TriggersController } from './triggers.controller.js';
import { UsageController } from './usage.controller.js';

export const ADMIN_CONTROLLERS = [
  TriggersController,
  TicketsController,
  SteeringController,
  RequestsController,
  SettingsController,
  PromptsController,
  ParkedController,
  OverviewController,
  UsageController,
];

/** The token is checked by path and before any body is read, so no route can forget it. */
export function mountAdmin(app: NestExpressApplication, token: string): void {
  app.use('/sign-in', signIn(token, QUEUE_BOARD_PATH));
  app.use(['/api', QUEUE_BOARD_PATH], requireToken(token));
  app.use('/api', json({ limit: '1mb', type: () => true }));
  app.use(QUEUE_BOARD_PATH, app.get(QueueBoard).handlers);
  app.useGlobalPipes(new StandardSchemaValidationPipe());
  const secrets = app.get(Secrets);
  app.useGlobalInterceptors({
    intercept: (_context, next) =>
      next.handle().pipe(map((reply: unknown) => secrets.redact(reply))),
  });
}
