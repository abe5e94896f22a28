import { Module } from '@nestjs/common';
import { LessonsController } from './lessons.controller.js';

/** Lists the lessons. People approve and edit them on the forge. */
@Module({
  controllers: [LessonsController],
})
export class LessonsModule {}
