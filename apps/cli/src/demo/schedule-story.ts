import type { Page, ScheduleView } from '#contracts';
import { formatRepository } from '#platforms';
import { AdminClient } from '../admin-client.js';
import { check, checkDefaultBranch, type StoryResult } from './ending.js';
import type { Stage } from './stage.js';

const NAME = 'Mend the tests';
const REQUEST = 'If any test fails on the default branch, fix the cause.';
const DELAY_MS = 3000;

/** Plays an admin whose schedule makes a fix, is skipped while that is open, and then has nothing to do. */
export async function tellScheduleStory({
  bed,
  watcher,
  narrator,
  signal,
}: Stage): Promise<StoryResult> {
  const { forge, addresses } = bed;
  const admin = new AdminClient(addresses.admin.url, addresses.admin.token, signal);
  const runsNow = (why: string): Promise<void> =>
    watcher.does('Admin', `presses Run now, ${why}`, () =>
      admin.send('POST', `/schedules/${encodeURIComponent(NAME)}/run`),
    );
  let issue = 0;
  await watcher.does('Maintainer', 'opens an issue for chores to report on', async () => {
    issue = await forge.person('maintainer').opens('The schedules report here.');
  });
  await watcher.does(
    'Admin',
    `adds a daily schedule, whose time is about to come: “${REQUEST}”`,
    () =>
      addSchedule(
        admin,
        formatRepository({ forge: forge.name, name: forge.addresses.repository }),
        issue,
      ),
  );
  const ticket = await watcher.until(({ stage }) => stage === 'review');
  const opened = await forge.openPullRequest();
  check(opened, 'no pull request is open');

  await runsNow('while that Ticket is open');
  await watcher.until(({ id }) => id === ticket.id);
  await watcher.does('Reviewer', `merges ${forge.sign}${opened.number}`, () =>
    forge.person('reviewer').merges(opened.number),
  );
  await watcher.until(({ outcome }) => outcome === 'merged');
  await runsNow('with nothing left to fix');
  await watcher.until(({ outcome }) => outcome === 'dropped');

  const { items } = await admin.get<Page<ScheduleView>>('/schedules');
  const outcomes = items.flatMap(({ lastRuns }) =>
    lastRuns.map((run) => run.ticket?.outcome ?? 'skipped'),
  );
  check(outcomes.join() === 'dropped,skipped,merged', `the runs ended as ${outcomes.join(', ')}`);
  check((await forge.countAgentComments()) === 1, 'the three runs did not cost one comment');
  narrator.say('Demo', 'One run made a fix, one was skipped, and one had nothing to do or say.');
  await checkDefaultBranch(bed, narrator);
  return { ticket: ticket.id, pullRequest: opened.number, outcome: 'merged' };
}

async function addSchedule(admin: AdminClient, repository: string, issue: number): Promise<void> {
  const { revision, value } = await admin.get<{ revision: number; value: object }>(
    '/settings/sources',
  );
  const soon = new Date(Date.now() + DELAY_MS);
  const cron = `${soon.getUTCSeconds()} ${soon.getUTCMinutes()} ${soon.getUTCHours()} * * *`;
  const schedules = [
    { name: NAME, cron, repository, request: REQUEST, owner: 'maintainer', issue },
  ];
  await admin.send('PUT', '/settings/sources', {
    revision,
    value: { ...value, schedule: { schedules, pollSeconds: 1 } },
  });
}
