import type { Settings } from '#contracts';
import type { Fingerprint, Polling, Round } from '../../contract/polling.js';
import type { GitHubApi } from '../api/api.js';
import { githubSettings } from '../settings.js';
import { redeliverFailed } from './deliveries.js';
import { readFingerprints } from './fingerprints.js';
import { notificationsAreDue, pollNotifications } from './notifications.js';
import { RepositoryPoll } from './repository.js';

/** No repository can have these names. */
const NOTIFICATIONS = 'notifications';
const DELIVERIES = 'deliveries';

export class GitHubPolling implements Polling {
  constructor(private readonly api: GitHubApi) {}

  scopes(sources: Settings['sources']): string[] {
    const github = githubSettings.sources.from(sources);
    const names = [...new Set(github.repositories.map(({ name }) => name.toLowerCase()))];
    if (names.length === 0) return [];
    if (this.api.isApp) return [...names, DELIVERIES];
    return github.notifications ? [...names, NOTIFICATIONS] : names;
  }

  intervalSeconds(sources: Settings['sources']): number | null {
    const github = githubSettings.sources.from(sources);
    return github.paused ? null : github.pollSeconds;
  }

  slowestSeconds(sources: Settings['sources'], scope: string): number | null {
    if (scope === NOTIFICATIONS || scope === DELIVERIES) return null;
    return githubSettings.sources.from(sources).slowestPollSeconds;
  }

  fingerprints(
    scopes: string[],
    context: Pick<Round, 'settings' | 'memory'>,
  ): Promise<Map<string, Fingerprint>> {
    return readFingerprints(this.api, scopes, context);
  }

  async poll(scope: string, round: Round): Promise<void> {
    const { api } = this;
    if (api.app && scope === DELIVERIES) await redeliverFailed(api.app, round);
    else if (scope !== NOTIFICATIONS)
      await RepositoryPoll.run(api.repo(scope), await api.account(), round);
    else if (notificationsAreDue(round.cursors)) await pollNotifications(api, round);
  }
}
