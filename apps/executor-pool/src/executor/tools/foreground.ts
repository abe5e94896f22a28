import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from '#workspace';

/** Waits a short while for a job, and then lets the model go on, so that it can read new messages. */
export async function inForeground(
  job: Job,
  seconds: number,
  signal: AbortSignal,
): Promise<string> {
  const ended = new AbortController();
  void job.ended.then(() => ended.abort());
  await sleep(seconds * 1000, null, { signal: AbortSignal.any([signal, ended.signal]) }).catch(
    () => null,
  );

  job.told ||= job.outcome !== null;
  const ending =
    job.outcome ??
    `still running, as job ${job.id}. You will be given its result. To wait for it, end your turn with no Report`;
  return `${job.output.toString().trimEnd()}\n[${ending}]`.trimStart();
}
