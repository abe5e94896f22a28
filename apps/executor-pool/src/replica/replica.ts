import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { EffectWorkers } from '#effects';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { BackgroundJobs } from '../executor/background-jobs.js';
import { Executors } from '../executor/executors.js';
import { Learner } from '../lessons/learner.js';
import { Offers } from '../lessons/offers.js';
import { Router } from '../router/router.js';
import { Lease } from './lease.js';

/** Router Sessions hold no slot, and deliveries are brief, so this limit only bounds memory. */
const CONCURRENCY = 16;

/** Connects this replica's queues to their handlers, for as long as it runs. */
@Injectable()
export class Replica implements OnApplicationBootstrap, BeforeApplicationShutdown {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly workers: EffectWorkers,
    private readonly lease: Lease,
    private readonly router: Router,
    private readonly learner: Learner,
    private readonly offers: Offers,
    private readonly executors: Executors,
    private readonly backgroundJobs: BackgroundJobs,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { workers, router, executors } = this;
    const { replica } = this.config;
    workers.consume('assessment', { concurrency: CONCURRENCY }, (run) => router.evaluate(run));
    workers.consume('relay', { concurrency: CONCURRENCY }, (run) => router.relay(run));
    workers.consume('notice', { concurrency: CONCURRENCY }, (run) => router.notice(run));
    workers.consume('learn', { concurrency: 2 }, (run) => this.learner.learn(run));
    workers.consume('lessons', { concurrency: 2 }, (run) => this.offers.update(run));
    workers.consume('delivery', { concurrency: CONCURRENCY, replica }, (run) =>
      executors.deliver(run),
    );
    const launches = workers.consume('launch', { concurrency: 1, replica }, (run) =>
      executors.launch(run),
    );
    await this.lease.join({
      // This is one more than the slots, because a person's message may use an extra slot.
      onSlots: (slots) => (launches.concurrency = slots + 1),
      onRenewed: (lease) => executors.reconcile(lease),
      onLost: () => this.backgroundJobs.killAll(),
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([
      this.lease.leave(() => this.executors.drain(this.config.drainMs)),
      this.workers.close(),
    ]);
    await this.backgroundJobs.close();
  }
}
