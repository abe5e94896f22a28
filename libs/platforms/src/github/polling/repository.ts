import { z } from 'zod';
import type { WatchedPull } from '#contracts';
import type { Sender } from '#domain';
import type { Round } from '../../contract/polling.js';
import { pollDefaultBranch, pollPull, type CiPoll } from '../../forges/ci/polled.js';
import { follow, type List, type Listing } from '../../forges/lists.js';
import type { ForgeSources } from '../../forges/settings.js';
import { addresses } from '../../forges/triggers.js';
import type { Repo } from '../api/api.js';
import type { PollName } from '../events/parse.js';
import { readerOf, readPull } from '../reader.js';
import { githubSettings } from '../settings.js';
import * as shapes from '../shapes.js';
import { forgetOldParts, readIfChanged } from './changed-parts.js';
import { newestFirst, oldestFirst } from './listings.js';
import { PollEvents } from './poll-events.js';

const comment = shapes.comment
  .extend({ issue_url: shapes.numberInUrl })
  .transform((posted) => ({ ...posted, number: posted.issue_url }));
const inlineComment = shapes.inlineComment
  .extend({ pull_request_url: shapes.numberInUrl })
  .transform((posted) => ({ ...posted, number: posted.pull_request_url }));
const issueEvent = shapes.issueEvent.and(z.object({ issue: shapes.subject.nullish() }));

/** Polls once for everything that a repository's webhooks would report. */
export class RepositoryPoll {
  private readonly repo: Repo;
  private readonly settings: ForgeSources;
  private readonly ci: CiPoll;
  /** These are the numbers of the issues and pull requests that were listed as changed. */
  private readonly listed = new Set<number>();

  private constructor(
    private readonly events: PollEvents,
    private readonly round: Round,
    private readonly agent: Sender,
  ) {
    this.repo = events.repo;
    this.settings = githubSettings.sources.from(round.settings.sources);
    const { repo, repository } = events;
    this.ci = { round, reader: readerOf(repo), repository, ciSettings: this.settings };
  }

  static async run(repo: Repo, agent: Sender, round: Round): Promise<void> {
    const { cursors } = round;
    forgetOldParts(round);
    await readIfChanged(round, 'repository', async () => {
      const { data } = await repo.client.repos.get(repo.where);
      cursors.repository = JSON.stringify(shapes.repository.parse(data));
    });
    const repository = shapes.repository.parse(JSON.parse(cursors.repository ?? ''));
    await new RepositoryPoll(new PollEvents(repo, repository, round), round, agent).all();
  }

  private async all(): Promise<void> {
    const { round, repo } = this;
    const { client, where } = repo;
    const watched = await round.memory.watchedPulls(repo.name, this.settings.followDays);
    await readIfChanged(round, 'items', () => this.items());
    // No fingerprint shows that a comment was edited.
    await this.comments(
      'polled comment',
      comment,
      oldestFirst((query) => client.issues.listCommentsForRepo({ ...where, ...query })),
    );
    await this.comments(
      'polled inline comment',
      inlineComment,
      oldestFirst((query) => client.pulls.listReviewCommentsForRepo({ ...where, ...query })),
    );
    // Nor does one show that a pull request has left the merge queue.
    if (!round.fingerprint || this.listed.size > 0 || watched.some(({ active }) => active))
      await this.issueEvents();
    if (await repo.hasSpareQuota()) await this.pullsAndChecks(watched);
    else round.pollAgain();
  }

  private async pullsAndChecks(watched: WatchedPull[]): Promise<void> {
    const { round, repo } = this;
    for (const one of watched) {
      const part = `#${one.thread.number}`;
      if (one.active || !round.fingerprint || this.listed.has(one.thread.number))
        await round.read(part, () => readIfChanged(round, part, () => this.pull(one)));
    }
    if (githubSettings.observesBranchCi(round.settings, repo.name))
      await round.read('the default branch', () =>
        readIfChanged(round, 'branch', () => pollDefaultBranch(this.ci)),
      );
  }

  private items(): Promise<unknown> {
    const { events, round, repo } = this;
    return this.follow({
      name: 'issues',
      listing: oldestFirst((query) =>
        repo.client.issues.listForRepo({ ...repo.where, ...query, state: 'all' }),
      ),
      schema: shapes.item,
      timeOf: (item) => item.updated_at,
      take: (item, raw) =>
        round.read(`#${item.number}`, async () => {
          events.remember(item);
          this.listed.add(item.number);
          // For an item from before set-up, only an edit that adds the mention can matter.
          if (new Date(item.created_at) >= round.since || addresses(item.body, this.agent))
            await events.text('polled item', item.number, item, raw);
          if (item.pull_request) await events.reviews(item.number, round.since);
        }),
    });
  }

  private comments(
    name: PollName,
    schema: z.ZodType<z.infer<typeof shapes.comment> & { number: number }>,
    listing: Listing,
  ): Promise<unknown> {
    return this.follow({
      name: `${name.replace('polled ', '')}s`,
      listing,
      schema,
      timeOf: (posted) => posted.updated_at,
      take: (posted, raw) =>
        this.round.read(`#${posted.number}`, () =>
          this.events.text(name, posted.number, posted, raw),
        ),
    });
  }

  private issueEvents(): Promise<unknown> {
    const { client, where } = this.repo;
    return this.follow({
      name: 'issue events',
      listing: newestFirst(
        (query) => client.issues.listEventsForRepo({ ...where, ...query }),
        'created_at',
      ),
      schema: issueEvent,
      timeOf: (change) => change.created_at,
      take: async ({ id, event, issue }, raw) => {
        if (!issue || !shapes.STATE_CHANGES.includes(event)) return true;
        this.events.remember(issue);
        await this.events.entry('polled issue event', issue.number, id, raw);
        return true;
      },
    });
  }

  /** A change only prompts the engine to read the pull request for itself. */
  private async pull({ thread: { number }, active }: WatchedPull): Promise<boolean> {
    const pull = await readPull(this.repo, number);
    const { title, url } = pull.thread;
    this.events.remember({ number, title, html_url: url, pull_request: true });
    await this.events.reviews(number, this.round.since);
    return pollPull(this.ci, { ...pull, active }, (version) =>
      this.events.entry('polled pull request', number, version, null),
    );
  }

  private follow<Entry>(list: List<Entry>): Promise<unknown> {
    return this.round.read(list.name, () => follow(this.round, list));
  }
}
