/** Each run is one JSON file, which is saved after every step so that the run can be resumed. */
import { globSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, SetupError } from '#contracts';
import { PASSED_OVER, type PassedOverReason } from '#domain';

const attempt = z.object({
  model: z.string(),
  /** An attempt that the model never got to work on is an `error`, and is in no pass rate. */
  result: z.enum(['passed', 'failed', 'error']),
  reason: z.string(),
  /** Holds what the tests printed, if they failed. */
  output: z.string(),
  ticket: z.number().nullable(),
  cost: z.number(),
  tokens: z.number(),
  seconds: z.number(),
});

const replayCase = z.object({
  commit: z.string(),
  title: z.string(),
  command: z.string(),
  attempts: z.array(attempt),
});

const passedOver = z.object({
  commit: z.string(),
  title: z.string(),
  reason: z.enum(Object.keys(PASSED_OVER) as PassedOverReason[]),
  output: z.string(),
});

const run = z.object({
  id: z.number(),
  repository: z.string(),
  /** A run is `stopped` until it has reached another ending. */
  status: z.enum(['stopped', 'over-budget', 'finished']),
  /** A dry run has none. */
  models: z.array(z.string()),
  count: z.number(),
  test: z.string().nullable(),
  repeats: z.number().nullable(),
  minutes: z.number(),
  settingsFile: z.string().nullable(),
  budget: z.number(),
  /** This includes the attempts that were cut short. */
  cost: z.number(),
  /** This turns false once a model has worked with no sandbox. */
  isolated: z.boolean(),
  /** Lists the commits that have not been looked at yet. */
  candidates: z.array(z.string()),
  cases: z.array(replayCase),
  passedOver: z.array(passedOver),
});

export type Attempt = z.infer<typeof attempt>;
export type Case = z.infer<typeof replayCase>;
export type PassedOver = z.infer<typeof passedOver>;
export type Run = z.infer<typeof run>;

export class Runs {
  private readonly folder: string;

  constructor(directory: string) {
    this.folder = join(directory, 'runs');
  }

  nextId(): number {
    return (this.newestFirst()[0] ?? 0) + 1;
  }

  read(id: number): Run {
    const [newest] = this.newestFirst();
    if (!this.newestFirst().includes(id))
      throw new SetupError(`There is no run ${id}.${newest ? ` The last is run ${newest}.` : ''}`);
    try {
      return run.parse(JSON.parse(readFileSync(this.pathOf(id), 'utf8')));
    } catch (error) {
      throw new SetupError(`${this.pathOf(id)} is not a run's record: ${messageOf(error)}`);
    }
  }

  lastOf(repository: string): Run {
    const id = this.newestFirst().find((one) => this.read(one).repository === repository);
    if (!id)
      throw new SetupError(`${repository} has no run to resume. Start one without --resume.`);
    return this.read(id);
  }

  save(record: Run): void {
    const path = this.pathOf(record.id);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.new`, JSON.stringify(record, null, 2));
    renameSync(`${path}.new`, path);
  }

  private newestFirst(): number[] {
    const ids = globSync('+([0-9]).json', { cwd: this.folder }).map((name) => parseInt(name));
    return ids.sort((one, other) => other - one);
  }

  private pathOf(id: number): string {
    return join(this.folder, `${id}.json`);
  }
}
