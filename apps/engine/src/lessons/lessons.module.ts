import { Module } from '@nestjs/common';
import { TransactionsModule } from '../transactions/transactions.module.js';
import { Teach } from './teach.js';
import { UpdateLessons } from './update-lessons.js';

/** Stores what people teach, and what becomes of it. */
@Module({
  imports: [TransactionsModule],
  providers: [Teach, UpdateLessons],
})
export class LessonsModule {}
