import { check, checkDefaultBranch, checkProof, type StoryResult } from './ending.js';
import type { Stage } from './stage.js';

const REMARK = 'Please add a test for a page past the end.';

/** Plays the people. Everything else is the services' own doing, and is checked at the end. */
export async function tellStory({ bed, watcher, narrator }: Stage): Promise<StoryResult> {
  const { forge, addresses } = bed;
  const { pids } = addresses;
  const [maintainer, reviewer] = [forge.person('maintainer'), forge.person('reviewer')];
  narrator.say(
    'Demo',
    `Running: ${Object.entries(pids)
      .map(([name, ids]) => `${name} (pid ${ids.join(', ')})`)
      .join(', ')}`,
  );

  const request = `@${forge.addresses.agent} page 2 of the catalogue is empty, and page 1 skips the first five products. Can you fix it?`;
  await watcher.does('Maintainer', `opens an issue: “${request}”`, () => maintainer.opens(request));
  await watcher.until(({ stage }) => stage === 'review');

  const opened = await forge.openPullRequest();
  check(opened, 'no pull request is open');
  await checkProof(bed, narrator);
  const { number } = opened;
  const comments = [{ path: 'src/paginate.js', line: 3, body: REMARK }];
  await watcher.does(
    'Reviewer',
    `comments on src/paginate.js in ${forge.sign}${number}: “${REMARK}”`,
    () => reviewer.reviews(number, { event: 'REQUEST_CHANGES', comments }),
  );
  await watcher.until(({ stage, epoch }) => stage === 'review' && epoch > 1);
  check(
    (await forge.openPullRequest())?.head !== opened.head,
    'nothing was pushed after the review',
  );

  await checkProof(bed, narrator);

  const saidBeforeMerge = await forge.countAgentComments();
  await watcher.does('Reviewer', `merges ${forge.sign}${number}`, () => reviewer.merges(number));
  const ticket = await watcher.until(({ outcome }) => outcome === 'merged');
  check((await forge.countAgentComments()) === saidBeforeMerge, 'the agent spoke after the merge');
  narrator.say('Ticket', 'ended: merged, with nothing more said');

  await checkDefaultBranch(bed, narrator);
  return { ticket: ticket.id, pullRequest: number, outcome: 'merged' };
}
