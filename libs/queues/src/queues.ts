import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, type JobsOptions } from 'bullmq';
import { Redis, ReplyError } from 'ioredis';
import {
  adviceOnCertificate,
  EFFECT_JOB_VERSION,
  JOB_VERSION,
  messageOf,
  SetupError,
  type CommandJob,
  type CommandReply,
  type EffectJob,
  type EventJob,
  type Log,
} from '#contracts';
import type { Effect } from '#domain';
import { COMMANDS_QUEUE, effectQueue, TRIGGERS_QUEUE } from './names.js';

/** A finished job is removed, so that its id can be added again. */
const ONCE: JobsOptions = { removeOnComplete: true, removeOnFail: true };
const RETRIED: JobsOptions = {
  ...ONCE,
  attempts: Number.MAX_SAFE_INTEGER,
  backoff: { type: 'custom' },
};

const ANSWER_MS = 500;
/** BullMQ takes no priority above this. */
const LAST_TURN = 2 ** 21 - 1;

export type DueEffect = Pick<Effect, 'id' | 'kind' | 'replica' | 'generation' | 'turn'> & {
  dueInMs: number;
};

/**
 * Adds jobs without waiting, and only logs a failure. The job's row is already committed, so the
 * sweep or the command's sender will add it again.
 */
export class Queues {
  private readonly queues = new Map<string, Queue>();
  private readonly connections: Redis[] = [];
  private readonly producer: Redis;
  /** Workers use this connection, which waits out an outage instead of failing. */
  readonly connection: Redis;

  private constructor(
    private readonly url: string,
    private readonly log: Log,
  ) {
    this.producer = this.connect({ enableOfflineQueue: false });
    this.connection = this.connect();
    this.producer.on('error', (error) => log.warn({ error }, 'Redis is unreachable'));
  }

  static async open(url: string, log: Log): Promise<Queues> {
    const queues = new Queues(url, log);
    try {
      await once(queues.producer, 'ready', { signal: AbortSignal.timeout(10_000) });
    } catch (error) {
      await queues.close();
      const advice =
        adviceOnCertificate(error, "set NODE_EXTRA_CA_CERTS to that CA's PEM file") ??
        'Check the URL, and that Redis is running.';
      throw new SetupError(`Cannot reach Redis at REDIS_URL (${messageOf(error)}). ${advice}`);
    }
    // If the server does not allow INFO, assume that it is not a cluster.
    const about = await queues.producer.info('cluster').catch(() => '');
    if (!/^cluster_enabled:1/m.test(about)) return queues;
    await queues.close();
    throw new SetupError(
      'The Redis at REDIS_URL is in cluster mode, where the queues cannot work. Use a server with cluster mode disabled. It can be small, and need keep nothing.',
    );
  }

  /** Opens another connection, which `close` also closes. */
  connect({ enableOfflineQueue = true } = {}): Redis {
    const retryStrategy = (tries: number): number => Math.min(tries * 100, 2000);
    const connection = new Redis(this.url, {
      maxRetriesPerRequest: null,
      enableOfflineQueue,
      retryStrategy,
    });
    connection.on('error', (error) => this.log.debug({ error }, 'A Redis connection failed'));
    this.connections.push(connection);
    return connection;
  }

  named(name: string): Queue {
    let queue = this.queues.get(name);
    if (!queue) {
      // A queue would remember a failed first handshake for ever, so the handshake is skipped.
      queue = new Queue(name, {
        connection: this.producer,
        skipVersionCheck: true,
        skipWaitingForReady: true,
      });
      queue.on('error', (error) => this.log.debug({ error, queue: name }, 'A queue failed'));
      this.queues.set(name, queue);
    }
    return queue;
  }

  /** BullMQ runs the jobs that have no priority before any that have one. */
  addEvent({ id: eventId, urgent }: { id: string; urgent: boolean }): void {
    const job: EventJob = { version: JOB_VERSION, eventId };
    const options = { ...RETRIED, jobId: `event-${eventId}`, priority: urgent ? 0 : 1 };
    this.inBackground(this.named(TRIGGERS_QUEUE).add('event', job, options));
  }

  /** An Effect's id is never reused, and each epoch has its own launch and delivery. */
  addEffect({ id, kind, replica, generation, turn, dueInMs }: DueEffect): void {
    const job: EffectJob = { version: EFFECT_JOB_VERSION, effectId: id, generation };
    const options = {
      ...RETRIED,
      jobId: `effect-${id}-${generation}`,
      delay: dueInMs,
      priority: Math.min(turn, LAST_TURN),
    };
    this.inBackground(this.named(effectQueue(kind, replica)).add(kind, job, options));
  }

  addCommand(command: Omit<CommandJob, 'version'>, delay = 0): void {
    const job: CommandJob = { version: JOB_VERSION, ...command };
    const jobId = `command-${createHash('sha256').update(command.key).digest('hex')}`;
    this.inBackground(this.named(COMMANDS_QUEUE).add(command.name, job, { ...ONCE, jobId, delay }));
  }

  answer(channel: string, reply: CommandReply): void {
    this.inBackground(this.producer.publish(channel, JSON.stringify(reply)));
  }

  /** This is true only if Redis itself says that nobody listens on the channel. */
  async isDeserted(channel: string): Promise<boolean> {
    const counted = this.producer.pubsub('NUMSUB', channel).catch(() => null);
    return (await Promise.race([counted, sleep(ANSWER_MS, null, { ref: false })]))?.[1] === 0;
  }

  get reachable(): boolean {
    return this.producer.status === 'ready';
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.queues.values()].map((queue) => queue.close()));
    for (const connection of this.connections) connection.disconnect();
  }

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      // An outage is logged elsewhere, but a command that Redis refuses is logged only here.
      if (error instanceof ReplyError) this.log.warn({ error }, 'Redis refused a job');
      else this.log.debug({ error }, 'A job was not added, and will be again');
    });
  }
}
