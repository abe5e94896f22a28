import {
  Inject,
  Injectable,
  type BeforeApplicationShutdown,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { EffectWorkers } from '#effects';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Backgrounds } from '../executor/backgrounds.js';
import { Executors } from '../executor/executors.js';
import { Router } from '../router/router.js';
import { Lease } from './lease.js';

/** Router Sessions hold no slot, and deliveries are brief. This only bounds memory. */
const AT_ONCE = 16;

/** Connects this replica's queues to what serves them, for as long as it runs. */
@Injectable()
export class Replica implements OnApplicationBootstrap, BeforeApplicationShutdown {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly workers: EffectWorkers,
    private readonly lease: Lease,
    private readonly router: Router,
    private readonly executors: Executors,
    private readonly backgrounds: Backgrounds,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const { workers, router, executors } = this;
    const { replica } = this.config;
    workers.consume('assessment', { concurrency: AT_ONCE }, (run) => router.evaluate(run));
    workers.consume('relay', { concurrency: AT_ONCE }, (run) => router.relay(run));
    workers.consume('notice', { concurrency: AT_ONCE }, (run) => router.notice(run));
    workers.consume('delivery', { concurrency: AT_ONCE, replica }, (run) => executors.deliver(run));
    const launches = workers.consume('launch', { concurrency: 1, replica }, (run) =>
      executors.launch(run),
    );
    await this.lease.join({
      // One more than the slots, for the extra one that a person's message may use.
      onSlots: (slots) => (launches.concurrency = slots + 1),
      onRenewed: (lease) => executors.reconcile(lease),
      onLost: () => this.backgrounds.killAll(),
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([
      this.lease.leave(() => this.executors.drain(this.config.drainMs)),
      this.workers.close(),
    ]);
    await this.backgrounds.close();
  }
}
