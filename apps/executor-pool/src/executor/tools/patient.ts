import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '#agent';
import { Outage } from '#contracts';

/** Waits out a rate limit, which the model could only spend steps on. Host tools are safe to repeat. */
export function patient(tool: Tool): Tool {
  return {
    ...tool,
    async run(input, call) {
      for (;;) {
        try {
          return await tool.run(input, call);
        } catch (error) {
          if (!(error instanceof Outage && error.retryAfterMs)) throw error;
          await sleep(error.retryAfterMs, null, { signal: call.signal });
        }
      }
    },
  };
}
