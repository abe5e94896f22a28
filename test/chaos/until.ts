import { setTimeout as sleep } from 'node:timers/promises';

/** Gives the first truthy thing that `look` finds, or null once the signal has aborted. */
export async function until(look, signal, everyMs = 50) {
  for (;;) {
    const found = await look();
    if (found) return found;
    if (signal.aborted) return null;
    await sleep(everyMs);
  }
}
