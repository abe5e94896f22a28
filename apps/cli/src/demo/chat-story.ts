import { EMPTY_PAGE } from '#simulators';
import type { DemoChat } from './chat.js';
import { check, checkDefaultBranch, type StoryResult } from './ending.js';
import type { Stage } from './stage.js';

/** Plays the people in a chat's group, and the reviewer on the forge. */
export async function tellChatStory(
  { bed, watcher, narrator }: Stage,
  chat: DemoChat,
): Promise<StoryResult> {
  const { forge } = bed;
  narrator.say('Maintainer', `writes in ${chat.group.name}, with a screenshot: “${chat.request}”`);
  const conversation = await chat.asks(EMPTY_PAGE);
  await watcher.until(({ stage }) => stage === 'answer');

  const labels = conversation.buttons();
  const [choice] = labels;
  check(choice, 'the question has no buttons');
  narrator.say(
    chat.title,
    `shows buttons in the thread: ${labels.map((label) => `[ ${label} ]`).join(' ')}`,
  );
  narrator.say('Maintainer', `clicks [ ${choice} ]`);
  await conversation.click(choice);
  await watcher.until(({ stage }) => stage === 'review');

  const opened = await forge.openPullRequest();
  check(opened, 'no pull request is open');
  const before = conversation.said();
  check(before.join().includes(opened.url), 'the thread has no link to the pull request');
  narrator.say('Reviewer', `merges ${forge.sign}${opened.number} on ${forge.title}`);
  await watcher.hears(() => forge.person('reviewer').merges(opened.number));
  const ticket = await watcher.until(({ outcome }) => outcome === 'merged');

  const said = conversation.said();
  check(said.length === before.length + 1, 'the merge was not told exactly once');
  check(said.length === chat.countSaid(), 'the agent spoke outside the thread');
  narrator.say('Ticket', `ended: merged, after ${said.length} messages in the one thread`);
  await checkDefaultBranch(bed, narrator);
  return { ticket: ticket.id, pullRequest: opened.number, outcome: 'merged' };
}
