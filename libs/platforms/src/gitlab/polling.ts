import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { WatchedPull } from '#contracts';
import type { Polling, Round } from '../contract/polling.js';
import { pollDefaultBranch, pollPull, type CiPoll } from '../forges/ci/polled.js';
import { digest } from '../forges/digest.js';
import { follow } from '../forges/lists.js';
import { repositoryPolling } from '../forges/polling.js';
import { Stability } from '../forges/stability.js';
import type { GitLabApi, Repo } from './api/api.js';
import { EVERY_PAGE } from './api/client.js';
import { readNews, type News } from './events/news.js';
import { POLLED_ITEM, repositoryOf, type GitLabItemEvent } from './events/parse.js';
import { readMergeRequest, subjectOf, threadIdOf, unlessDeleted } from './items.js';
import { snapshotOf } from './merge-requests/threads.js';
import { readerOf } from './reader.js';
import { gitlabSettings } from './settings.js';
import { issue, mergeRequest, type Item, type ItemRef } from './shapes.js';

/**
 * A comment moves its item's `updated_at` only if that is more than a minute old. So an item can
 * have news for this long after its time, and is read again in every round until then.
 */
const UNSEEN_CHANGES_MS = 65_000;

/** In order of creation, a change meanwhile can only make a page repeat an entry. */
const OLDEST_FIRST = { orderBy: 'created_at', sort: 'asc', ...EVERY_PAGE } as const;

interface Poll extends CiPoll {
  repo: Repo;
}

export function gitlabPolling(api: GitLabApi): Polling {
  const poller = new Poller(api);
  return repositoryPolling(gitlabSettings, (scope, round) => poller.poll(scope, round));
}

/** Finds everything that a project's webhooks would tell. Losing its memory costs only requests. */
class Poller {
  private readonly stability = new Stability(UNSEEN_CHANGES_MS);
  /** For each item, the time of change up to which it has been read for good. */
  private readonly fullyRead = new LRUCache<string, string>({ max: 50_000 });

  constructor(private readonly api: GitLabApi) {}

  async poll(name: string, round: Round): Promise<void> {
    const project = await this.api.project(name);
    const settings = gitlabSettings.sources.from(round.settings.sources);
    const poll = {
      repo: await this.api.repo(name),
      reader: readerOf(this.api, name),
      repository: repositoryOf(project),
      round,
      ciSettings: settings,
    };
    const { Issues, MergeRequests } = poll.repo.rest;
    // Teams that track their issues elsewhere turn GitLab's off, and the list is then refused.
    if (project.issues_access_level !== 'disabled')
      await this.follow(poll, 'issues', issue, (query) => Issues.all(query));
    await this.follow(poll, 'merge requests', mergeRequest, (query) => MergeRequests.all(query));
    for (const watched of await round.memory.watchedPulls(name, settings.followDays))
      await read(poll, { kind: 'pull-request', iid: watched.thread.number }, () =>
        this.watch(poll, watched),
      );
    if (gitlabSettings.observesBranchCi(round.settings, name))
      await round.read('the default branch', () => pollDefaultBranch(poll));
  }

  private follow(
    poll: Poll,
    name: string,
    schema: z.ZodType<Item>,
    list: (query: { projectId: number; updatedAfter: string }) => Promise<unknown[]>,
  ): Promise<boolean> {
    const { repo, round } = poll;
    const earlier = (time: Date): Date => new Date(time.getTime() - UNSEEN_CHANGES_MS);
    return round.read(name, () =>
      follow(round, {
        name,
        async *listing(from) {
          const updatedAfter = earlier(from).toISOString();
          yield* await list({ projectId: repo.id, updatedAfter, ...OLDEST_FIRST });
        },
        schema,
        timeOf: (item) => new Date(Date.parse(item.updated_at) + UNSEEN_CHANGES_MS).toISOString(),
        take: (item, _raw, from) => read(poll, item, () => this.take(poll, item, earlier(from))),
      }),
    );
  }

  private async take(poll: Poll, item: Item, from: Date): Promise<void> {
    const { since } = poll.round;
    const key = threadIdOf(poll.repo.id, item);
    if (this.fullyRead.get(key) === item.updated_at) return;
    const isSettled = this.stability.hasLasted(key, item.updated_at);
    const query = { agent: await this.api.account(), from: from > since ? from : since, since };
    for (const news of await readNews(poll.repo, item, query)) await offer(poll, item, news);
    if (isSettled) this.fullyRead.set(key, item.updated_at);
    else poll.round.pollAgain();
  }

  /** A change only prompts the engine to read the merge request for itself. */
  private async watch(poll: Poll, { thread, active }: WatchedPull): Promise<void> {
    const { repo } = poll;
    const pull = await readMergeRequest(repo, thread.number);
    await pollPull(poll, { ...snapshotOf(pull, repo.name), active }, (version) =>
      offer(poll, pull, { version, activity: { type: 'changed' } }),
    );
  }
}

/** Each version of some news is one event, however often it is read. */
function offer(
  { repository, round }: Poll,
  item: Item,
  { version, activity }: News,
): Promise<void> {
  const threadId = threadIdOf(repository.id, item);
  const event: GitLabItemEvent = { repository, subject: subjectOf(item), activity };
  return round.offer(`${POLLED_ITEM} ${threadId} ${digest(version)}`, () => ({
    name: POLLED_ITEM,
    body: Buffer.from(JSON.stringify(event)),
    threadId,
  }));
}

function read({ repo, round }: Poll, item: ItemRef, work: () => Promise<void>): Promise<boolean> {
  const reference = `${item.kind === 'issue' ? '#' : '!'}${item.iid}`;
  return round.read(reference, () => unlessDeleted(repo, item, work));
}
