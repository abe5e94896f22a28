import type { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { WatchedPull } from '#contracts';
import type { Round } from '../../contract/polling.js';
import type { SeenRepository } from '../../forges/activity.js';
import { pollDefaultBranch, pollPull } from '../../forges/ci/polled.js';
import { digest } from '../../forges/digest.js';
import { follow, type List, type Listing } from '../../forges/lists.js';
import type { RepositoryReader } from '../../forges/repository-reader.js';
import type { ForgeSources } from '../../forges/settings.js';
import type { Stability } from '../../forges/stability.js';
import { threadId } from '../../forges/threads.js';
import type { Repo } from '../api/api.js';
import { readNews } from '../events/news.js';
import type { PollName } from '../events/parse.js';
import { justBefore } from '../history.js';
import { readItem, unlessDeleted } from '../items.js';
import { pullRequestThread, readPull } from '../pulls/pulls.js';
import { giteaSettings } from '../settings.js';
import * as shapes from '../shapes.js';

/** What a process keeps between rounds. Losing it costs only time and requests. */
export interface PollMemory {
  items: Stability;
  /** For each item, the time of change up to which its timeline has been read for good. */
  fullyRead: LRUCache<string, string>;
  unmergeable: Stability;
}

interface Poll {
  repo: Repo;
  reader: RepositoryReader;
  repository: SeenRepository;
  round: Round;
  memory: PollMemory;
}

type Item = z.infer<typeof shapes.item>;

/** A comment has one of the two addresses, and each ends in the item's number. */
const listedComment = shapes.comment
  .extend({ issue_url: z.string(), pull_request_url: z.string() })
  .transform((said) => ({
    ...said,
    number: Number((said.issue_url || said.pull_request_url).split('/').at(-1)),
  }))
  .refine(({ number }) => number > 0);

/** One round over everything that a repository's webhooks would tell. */
export class RepositoryPoll {
  private readonly settings: ForgeSources;
  private readonly subjects = new Map<number, z.infer<typeof shapes.subject>>();

  constructor(private readonly poll: Poll) {
    this.settings = giteaSettings.sources.from(poll.round.settings.sources);
  }

  async run(): Promise<void> {
    const { repo, round } = this.poll;
    // Both lists are in order of creation, so a change meanwhile can only make a page repeat an entry.
    const listing = (route: string): Listing =>
      async function* (from) {
        yield* await repo.client.list(repo.path + route, { state: 'all', since: justBefore(from) });
      };
    await this.follow({
      name: 'issues',
      listing: listing('/issues'),
      schema: shapes.item,
      timeOf: (item) => item.updated_at,
      take: (item, raw, from) => this.read(item.number, () => this.item(item, raw, from)),
    });
    // Editing a comment does not change its item's time, so comments have a list of their own.
    await this.follow({
      name: 'comments',
      listing: listing('/issues/comments'),
      schema: listedComment,
      timeOf: (said) => said.updated_at,
      take: ({ number, id, body }, raw) =>
        this.read(number, () => this.offer('polled comment', number, [id, body], raw)),
    });
    for (const watched of await round.memory.watchedPulls(repo.name, this.settings.followDays))
      await this.read(watched.thread.number, () => this.pull(watched));
    if (giteaSettings.observesBranchCi(round.settings, repo.name))
      await round.read('the default branch', () =>
        pollDefaultBranch({ ...this.poll, ciSettings: this.settings }),
      );
  }

  private async item(item: Item, raw: unknown, from: Date): Promise<void> {
    const { repo, round, memory } = this.poll;
    const { number, updated_at: changedAt } = item;
    this.subjects.set(number, shapes.subject.parse(item));
    // Rounds overlap, and Gitea has no ETags, so an item that has been read for good is skipped.
    const key = `${repo.name}#${number}`;
    if (memory.fullyRead.get(key) === changedAt) return;
    const isSettled = memory.items.hasLasted(key, changedAt);
    if (new Date(item.created_at) >= round.since)
      await this.offer('polled item', number, item.body, raw);
    for (const { name, version, entry } of await readNews(repo, item, from))
      await this.offer(name, number, version, entry);
    if (isSettled) memory.fullyRead.set(key, changedAt);
    else round.pollAgain();
  }

  /** A change only prompts the engine to read the pull request for itself. */
  private async pull({ thread: { number }, active }: WatchedPull): Promise<void> {
    const { repo, round, memory } = this.poll;
    const pull = await readPull(repo, number);
    const { head, base, state, mergeable, draft } = pull;
    // A branch that has all of its base cannot conflict with it.
    const mayConflict = state === 'open' && !mergeable && !draft && pull.merge_base !== base.sha;
    const hasLasted = memory.unmergeable.hasLasted(
      `${repo.name}#${number}`,
      [mayConflict, head.sha, base.sha].join(),
    );
    if (active && mayConflict && !hasLasted) round.pollAgain();
    const conflicts = active && mayConflict && hasLasted;
    const thread = pullRequestThread(pull, repo.name);
    this.subjects.set(number, { ...shapes.subject.parse(pull), pull_request: true });
    const entry = { conflictAt: conflicts ? head.sha : null };
    await pollPull(
      { ...this.poll, ciSettings: this.settings },
      { thread, conflicts, active },
      (version) => this.offer('polled pull request', number, version, entry),
    );
  }

  /** Each version of an entry is one event, however often it is read. */
  private offer(name: PollName, number: number, version: unknown, entry: unknown): Promise<void> {
    const { repo, repository, round } = this.poll;
    return round.offer(`${name} ${repository.id} ${number} ${digest(version)}`, async () => {
      const subject =
        this.subjects.get(number) ?? shapes.subject.parse(await readItem(repo, number));
      this.subjects.set(number, subject);
      return {
        name,
        body: Buffer.from(JSON.stringify({ repository, subject, since: round.since, entry })),
        threadId: threadId('gitea', repository.id, number),
      };
    });
  }

  private read(number: number, work: () => Promise<void>): Promise<boolean> {
    const { repo, round } = this.poll;
    return round.read(`#${number}`, () => unlessDeleted(repo, number, work));
  }

  private follow<Entry>(list: List<Entry>): Promise<unknown> {
    return this.poll.round.read(list.name, () => follow(this.poll.round, list));
  }
}
