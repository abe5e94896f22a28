import { setTimeout as sleep } from 'node:timers/promises';
import { Person } from '#simulators';
import { openDatabase } from '#store';
import type { Narrator } from '../narrator.js';
import { check, checkDefaultBranch, type StoryResult } from './ending.js';
import type { TestBed } from './test-bed.js';
import { Watcher } from './watcher.js';

const REMARK = 'Please add a test for a page past the end.';

/** Plays the people. Everything else is the services' own doing, and is checked at the end. */
export async function tellStory(
  bed: TestBed,
  narrator: Narrator,
  signal: AbortSignal,
): Promise<StoryResult> {
  const { github: site, databaseUrl, pids } = bed.addresses;
  const { webhooks } = bed.github;
  const maintainer = new Person({ ...site, token: site.tokens.maintainer });
  const reviewer = new Person({ ...site, token: site.tokens.reviewer });
  const { api, repo } = reviewer;
  narrator.say(
    'Demo',
    `Running: ${Object.entries(pids)
      .map(([name, ids]) => `${name} (pid ${ids.join(', ')})`)
      .join(', ')}`,
  );

  let commentsByAgent = 0;
  bed.github.onExchange = ({ route, login }) => {
    if (login === site.agent && /^POST .*\/(comments|replies)$/.test(route)) commentsByAgent += 1;
  };
  const does = async <Result>(
    who: string,
    what: string,
    act: () => Promise<Result>,
  ): Promise<Result> => {
    narrator.say(who, what);
    webhooks.onDelivered = ({ event }, status) =>
      narrator.say('Ingest', `answers ${String(status)} to a signed ${event} webhook`);
    const result = await act();
    while (!webhooks.quiet) await sleep(5, null, { signal });
    webhooks.onDelivered = () => undefined;
    return result;
  };

  const database = await openDatabase(databaseUrl);
  try {
    const watcher = new Watcher(database.manager, narrator, signal);
    const request = `@${site.agent} page 2 of the catalogue is empty, and page 1 skips the first five products. Can you fix it?`;
    await does('Maintainer', `opens an issue: “${request}”`, () => maintainer.opens(request));
    await watcher.until(({ stage }) => stage === 'review');

    const [opened] = (await api.pulls.list(repo)).data;
    check(opened, 'no pull request is open');
    const { number } = opened;
    const comments = [{ path: 'src/paginate.js', line: 3, body: REMARK }];
    await does('Reviewer', `comments on src/paginate.js in #${number}: “${REMARK}”`, () =>
      reviewer.reviews(number, { event: 'REQUEST_CHANGES', comments }),
    );
    await watcher.until(({ stage, epoch }) => stage === 'review' && epoch > 1);
    check(
      (await api.pulls.get({ ...repo, pull_number: number })).data.head.sha !== opened.head.sha,
      'nothing was pushed after the review',
    );

    const saidBeforeMerge = commentsByAgent;
    await does('Reviewer', `merges #${number}`, () => reviewer.merges(number));
    const ticket = await watcher.until(({ outcome }) => outcome === 'merged');
    check(commentsByAgent === saidBeforeMerge, 'the agent spoke after the merge');
    narrator.say('Ticket', 'ended: merged, with nothing more said');

    await checkDefaultBranch(bed, narrator);
    return { ticket: ticket.id, pullRequest: number, outcome: 'merged' };
  } finally {
    await database.destroy();
  }
}
