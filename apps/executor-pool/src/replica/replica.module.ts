import { Module } from '@nestjs/common';
import { ExecutorModule } from '../executor/executor.module.js';
import { LessonsModule } from '../lessons/lessons.module.js';
import { RouterModule } from '../router/router.module.js';
import { LeaseModule } from './lease.module.js';
import { Replica } from './replica.js';

/** Consumes this replica's queues. It starts after the modules that it imports, and stops before them. */
@Module({
  imports: [ExecutorModule, LeaseModule, RouterModule, LessonsModule],
  providers: [Replica],
})
export class ReplicaModule {}
