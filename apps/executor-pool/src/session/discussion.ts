import pLimit from 'p-limit';
import { messageOf, Outage, type Settings } from '#contracts';
import { admittedVersion, sameRepository, type Sender, type Thread, type Trigger } from '#domain';
import { barredFrom, type Conversation, type Platforms, type Post } from '#platforms';
import { abridgeBlock, type Pager } from './abridging.js';
import { blocksIn } from './blocks.js';
import { fence, placeOf, showConversation } from './fence.js';

const LOOKUPS_AT_ONCE = 8;
const WITHHELD = '[Left out: an outsider wrote this, and outsiders are ignored.]';
const LOST =
  '[Left out: this was edited after the request, and the earlier text is not on record.]';

/** Says who reads a Thread, and on whose behalf. */
export interface Reader {
  platforms: Platforms;
  settings: Settings;
  pager: Pager;
  /** These people asked for the work, so they are not outsiders to it. */
  requesters: Sender[];
  /** These Triggers were admitted as requests. The oldest is first. */
  requests: Trigger[];
  /** The work is in this repository, so anyone whom its own allowlist lacks is an outsider to it. */
  repository?: string;
}

/**
 * Reads a Thread for a model. This is the only way that a Thread's text reaches one. Ignored
 * outsiders are left out, and the title and opening post are as they were when the request was
 * made.
 */
export async function readDiscussion(
  reader: Reader,
  thread: Thread,
  { whole = false, needsOpening = true } = {},
): Promise<Conversation | null> {
  const { platforms, settings, requesters } = reader;
  const source = platforms.source(thread.source);
  const requests = reader.requests.filter(({ threadId }) => threadId === thread.id);
  // Labelling or assigning an issue requests what it says, whoever wrote it.
  const adoption = requests.findLast(adoptsOpening);
  const request = adoption ?? requests[0];
  const conversation = await source.readConversation(thread, {
    whole,
    request: needsOpening ? request : undefined,
    settings,
  });
  if (!conversation) return null;

  const isRequester = ({ id }: Sender): boolean => requesters.some((one) => one.id === id);
  const admitted = request ? asAdmitted(conversation, request) : conversation;
  if (settings.policy.outsiders !== 'ignore') return admitted;

  const otherHumans = admitted.posts
    .filter(({ sender, isOwn }) => sender.kind === 'human' && !isOwn && !isRequester(sender))
    .map(({ sender }) => [sender.id, sender] as const);
  const ignored = await pLimit(LOOKUPS_AT_ONCE).map(
    new Map(otherHumans).values(),
    async (sender) => ((await isOutsider(reader, sender, thread)) ? sender.id : null),
  );
  const isIgnored = ({ sender }: Post): boolean => ignored.includes(sender.id);
  const [opening, ...replies] = admitted.posts;
  if (!opening) return admitted;
  const kept = replies.filter((post) => !isIgnored(post));
  return isIgnored(opening) && !adoption
    ? { ...admitted, title: '', posts: [{ ...opening, text: WITHHELD }, ...kept] }
    : { ...admitted, posts: [opening, ...kept] };
}

/** Says whether what somebody wrote must be kept from the model. */
export async function isIgnoredSender(
  reader: Reader,
  sender: Sender,
  thread: Thread,
): Promise<boolean> {
  const { settings, requesters } = reader;
  const mayBe = sender.kind === 'human' && !requesters.some(({ id }) => id === sender.id);
  return settings.policy.outsiders === 'ignore' && mayBe && isOutsider(reader, sender, thread);
}

async function isOutsider(
  { platforms, settings, repository }: Reader,
  sender: Sender,
  thread: Thread,
): Promise<boolean> {
  if (!(await platforms.source(thread.source).isListed(sender, thread, settings))) return true;
  if (!repository) return false;
  // A linked Ticket may have been asked for in another repository, whose list does not count.
  if (thread.number > 0 && !sameRepository(thread.repository, repository)) return true;
  const barred = await barredFrom(platforms, { sender, listed: true }, thread, settings);
  return barred.some((name) => sameRepository(name, repository));
}

/** Renders the discussion around a request, so that "fix this" makes sense without a tool call. */
export async function background(
  reader: Reader,
  thread: Thread,
  max: number,
  /** These messages are shown separately, so they are left out here. */
  given: Trigger[] = [],
): Promise<string> {
  try {
    const hasOpening = given.some(({ kind }) => kind === 'opened');
    const conversation = await readDiscussion(reader, thread, { needsOpening: !hasOpening });
    if (!conversation) return '';
    const isGiven = ({ id, sender, text }: Post): boolean =>
      given.some(
        (one) =>
          one.id === id || (one.sender.name === sender.name && one.text.trim() === text.trim()),
      );
    const posts = conversation.posts.filter((post) => !isGiven(post));
    if (posts.length === 0 && hasOpening) return '';
    return showWithin(max, thread, { ...conversation, posts }, reader.pager);
  } catch (error) {
    if (error instanceof Outage) throw error;
    return fence(
      'host',
      {},
      `The rest of ${placeOf(thread)} could not be read: ${messageOf(error)}`,
    );
  }
}

/** Shows the opening post, and as many of the latest posts as fit in `max` bytes. */
export function showWithin(
  max: number,
  thread: Thread,
  conversation: Conversation,
  pager: Pager,
): string {
  return blocksIn(showConversation(thread, conversation))
    .map((block) => abridgeBlock(block, max, pager))
    .join('\n');
}

/**
 * A poll reads the title some time after the label was set, so the title is dropped here and comes
 * from the Thread.
 */
export function withoutLateTitle(trigger: Trigger): Trigger {
  return adoptsOpening(trigger)
    ? { ...trigger, detail: { ...trigger.detail, title: undefined } }
    : trigger;
}

function adoptsOpening({ kind }: Trigger): boolean {
  return kind === 'labeled' || kind === 'assigned';
}

function asAdmitted(conversation: Conversation, { occurredAt, sender }: Trigger): Conversation {
  const mayAmend = ({ id }: Sender): boolean => id === sender.id;
  const { edits, posts } = conversation;
  const [opening, ...replies] = posts;
  if (!edits || !opening) return conversation;
  const title = admittedVersion(edits.titles, occurredAt, mayAmend);
  const body = admittedVersion(edits.bodies, occurredAt, mayAmend);
  const isOutdated = body !== edits.bodies.at(-1);
  const note = 'as it was when the work was asked for; somebody else has edited it since';
  return {
    ...conversation,
    title: title?.text ?? conversation.title,
    posts: isOutdated ? [{ ...opening, text: body?.text ?? LOST, note }, ...replies] : posts,
  };
}
