import type { Polling } from '../contract/polling.js';
import type { ForgeSettings } from './settings.js';

/** Polls each of a forge's repositories by itself. */
export function repositoryPolling(settings: ForgeSettings, poll: Polling['poll']): Polling {
  return {
    scopes: (sources) => [
      ...new Set(settings.repositories(sources).map((name) => name.toLowerCase())),
    ],
    intervalSeconds(sources) {
      const { paused, pollSeconds } = settings.sources.from(sources);
      return paused ? null : pollSeconds;
    },
    slowestSeconds: (sources) => settings.sources.from(sources).slowestPollSeconds,
    poll,
  };
}
