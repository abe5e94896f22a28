import { abridge } from '#contracts';
import type { Job } from '#workspace';
import { fence } from '../session/fence.js';

export function showJob(job: Job): string {
  return fence(
    'job',
    { id: job.id, [job.about.kind]: abridge(job.about.title, 200), state: stateOf(job) },
    job.output.toString().trimEnd(),
  );
}

export function stateOf({ outcome, leftRunning }: Job): string {
  return outcome ?? (leftRunning ? 'left running' : 'running');
}
