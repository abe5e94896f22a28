import { isDeepStrictEqual } from 'node:util';
import { describePlace } from '#domain';
import { BASKET } from '#simulators';
import { byId, TABLES } from '#store';
import { check, type StoryResult } from './ending.js';
import type { Stage } from './stage.js';

const CHANGE = { branch: 'basket', title: 'Add the total of a basket', files: BASKET };

/** Plays an author who has a pull request reviewed, has the findings fixed, and asks again. */
export async function tellReviewStory({
  bed: { forge },
  db,
  watcher,
  narrator,
}: Stage): Promise<StoryResult> {
  const { agent } = forge.addresses;
  const author = forge.person('maintainer');
  let number = 0;
  const does = (what: string, act: () => Promise<unknown>): Promise<void> =>
    watcher.does('Maintainer', what, act);
  const asksForReview = async (what: string): Promise<void> => {
    await does(what, () => author.requestsReview(number, agent));
    await watcher.until(({ kind, outcome }) => kind === 'review' && outcome === 'completed');
  };

  await does(
    `opens a pull request: “${CHANGE.title}”`,
    async () => (number = await forge.propose(CHANGE)),
  );
  await asksForReview(`asks @${agent} to review ${forge.sign}${number}`);
  for (const finding of await db.find(TABLES.finding, { order: { number: 'ASC' } })) {
    const fate = finding.state === 'open' ? 'is posted' : `is not posted. ${finding.verdict ?? ''}`;
    narrator.say('Check', `${describePlace(finding)} “${finding.title}” ${fate}`);
  }
  const [inline = 0, ...others] = await forge.agentReviews(number);
  check(inline > 0 && others.length === 0, 'the findings are not in one review');
  check((await forge.countAgentComments()) === 1, 'the review cost more than its acknowledgement');

  const request = `@${agent} fix these, please.`;
  await does(`comments: “${request}”`, () => author.comments(number, request, 'pull-request'));
  const fixer = await watcher.until(({ kind, stage }) => kind === 'change' && stage === 'review');

  await asksForReview('asks for another look');
  check(
    isDeepStrictEqual(await forge.agentReviews(number), [inline, 0]),
    'the second review is not one line',
  );
  check(!(await db.existsBy(TABLES.finding, { state: 'open' })), 'a finding is still open');

  await does(`merges ${forge.sign}${number}`, () => author.merges(number));
  check(
    (await byId(db, TABLES.ticket, fixer.id)).outcome === 'merged',
    'the fix did not end as merged',
  );
  narrator.say('Demo', 'Every finding that was posted has been fixed, and none was said twice.');
  return { ticket: fixer.id, pullRequest: number, outcome: 'merged' };
}
