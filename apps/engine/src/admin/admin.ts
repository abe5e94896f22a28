import { StandardSchemaValidationPipe } from '@nestjs/common';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { json } from 'express';
import { requireToken, signIn } from './access.js';
import { ParkedController } from './parked.controller.js';
import { QueueBoard, QUEUE_BOARD_PATH } from './queue-board.js';
import { SettingsController } from './settings.controller.js';
import { TicketsController } from './tickets.controller.js';
import { TriggersController } from './triggers.controller.js';

export const ADMIN_CONTROLLERS = [
  TriggersController,
  TicketsController,
  SettingsController,
  ParkedController,
];

/** The token is checked by path and before any body is read, so no route can forget it. */
export function mountAdmin(app: NestExpressApplication, token: string): void {
  app.use('/sign-in', signIn(token, QUEUE_BOARD_PATH));
  app.use(['/api', QUEUE_BOARD_PATH], requireToken(token));
  app.use('/api', json({ limit: '1mb', type: () => true }));
  app.use(QUEUE_BOARD_PATH, app.get(QueueBoard).handlers);
  app.useGlobalPipes(new StandardSchemaValidationPipe());
}
