import { check, checkDefaultBranch, checkProof, type StoryResult } from './ending.js';
import type { Role } from './forge.js';
import type { Stage } from './stage.js';

/** Plays a maintainer who has a plan changed and then approves it, and an outsider whose yes is nothing. */
export async function tellPlanStory({ bed, watcher, narrator }: Stage): Promise<StoryResult> {
  const { forge } = bed;
  let issue = 0;
  const request = `@${forge.addresses.agent} page 2 of the catalogue is empty. Please fix it, and show me a plan first.`;
  await watcher.does('Maintainer', `opens an issue: “${request}”`, async () => {
    issue = await forge.person('maintainer').opens(request);
  });
  const says = (role: Role, text: string): Promise<void> =>
    watcher.does(role === 'outsider' ? 'Outsider' : 'Maintainer', `comments: “${text}”`, () =>
      forge.person(role).comments(issue, text),
    );
  const awaitsApproval = async (revision: number): Promise<void> => {
    const { pushed } = await watcher.until(
      ({ stage, plan }) => stage === 'answer' && plan?.revision === revision && !plan.approval,
    );
    check(pushed.length === 0, 'something was pushed before the plan was approved');
    narrator.say('Ticket', `Plan ${revision} awaits approval, and nothing is pushed`);
  };

  await awaitsApproval(1);
  await says('outsider', 'Yes');
  await awaitsApproval(1);
  await says('maintainer', 'Put in the plan that the size of a page stays as it is.');
  await awaitsApproval(2);
  await says('maintainer', 'Yes');
  await watcher.until(({ stage }) => stage === 'review');
  await checkProof(bed, narrator);

  const opened = await forge.openPullRequest();
  check(opened, 'no pull request is open');
  await watcher.does('Reviewer', `merges ${forge.sign}${opened.number}`, () =>
    forge.person('reviewer').merges(opened.number),
  );
  const ticket = await watcher.until(({ outcome }) => outcome === 'merged');
  await checkDefaultBranch(bed, narrator);
  return { ticket: ticket.id, pullRequest: opened.number, outcome: 'merged' };
}
