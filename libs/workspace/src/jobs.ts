import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Output } from './output.js';

const OUTPUT_BYTES = 30_000;
const MOST_RUNNING = 32;
const MOST_REMEMBERED = 64;

/** Does a job's work, and says in a few words how it ended. */
export type Work = (job: Job, signal: AbortSignal) => Promise<string>;

export interface NewJob {
  kind: 'command' | 'subagent';
  title: string;
  /** The subagent that started it, or null for the Executor. */
  owner: Job | null;
}

export class Job {
  readonly output: Output;
  readonly ended: Promise<void>;
  /** Null while it runs. */
  outcome: string | null = null;
  /** A server that is left up for a person. It keeps no slot, has no time limit, and wakes nobody. */
  leftRunning = false;
  /** Its owner has seen how it ended, or need not. */
  told = false;
  private readonly killed = new AbortController();

  constructor(
    readonly id: number,
    readonly about: NewJob,
    readonly log: string,
    work: Work,
  ) {
    const { signal } = this.killed;
    this.output = new Output(OUTPUT_BYTES, log);
    this.ended = work(this, signal)
      .catch(
        (error: unknown) => `failed: ${error instanceof Error ? error.message : String(error)}`,
      )
      .then((outcome) => void (this.outcome = signal.aborted ? 'killed' : outcome));
  }

  /** Whether its owner should wait for it. */
  get pending(): boolean {
    return this.outcome === null && !this.leftRunning;
  }

  kill({ tell = false } = {}): Promise<void> {
    this.told = !tell;
    this.killed.abort();
    return this.ended;
  }
}

/** One Ticket's commands and subagents. It outlasts a turn, so the next can read what they left. */
export class Jobs extends EventEmitter<{ ended: [Job] }> {
  private jobs: Job[] = [];
  private lastId = 0;

  constructor(private readonly logs: string) {
    super();
    // One listener for the replica, and one for each worker that is waiting.
    this.setMaxListeners(MOST_RUNNING);
  }

  start(about: NewJob, work: Work): Job {
    if (this.jobs.filter(({ outcome }) => outcome === null).length >= MOST_RUNNING) {
      throw new Error(
        `${MOST_RUNNING} jobs are running already. Kill some, or end your turn to wait for them.`,
      );
    }
    this.forgetOldest();
    const job = new Job(++this.lastId, about, join(this.logs, `${randomUUID()}.log`), work);
    this.jobs.push(job);
    void job.ended.then(() => this.emit('ended', job));
    return job;
  }

  of(owner: Job | null): Job[] {
    return this.jobs.filter(({ about }) => about.owner === owner);
  }

  /** Those that have ended without their owner having seen it. */
  untold(owner: Job | null): Job[] {
    return this.of(owner).filter(
      ({ outcome, told, leftRunning }) => outcome !== null && !told && !leftRunning,
    );
  }

  running(): Job[] {
    return this.jobs.filter(({ outcome }) => outcome === null);
  }

  /** Kills those that run and match, and gives them once they are gone. */
  async kill(matches: (job: Job) => boolean, { tell = false } = {}): Promise<Job[]> {
    const doomed = this.running().filter(matches);
    await Promise.all(doomed.map((job) => job.kill({ tell })));
    return doomed;
  }

  private forgetOldest(): void {
    const oldest =
      this.jobs.length >= MOST_REMEMBERED
        ? this.jobs.find(({ outcome, told }) => outcome !== null && told)
        : undefined;
    if (!oldest) return;
    this.jobs = this.jobs.filter((job) => job !== oldest);
    rm(oldest.log, { force: true }).catch(() => undefined);
  }
}
