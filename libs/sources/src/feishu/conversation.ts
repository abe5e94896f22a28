import type { Thread } from '#domain';
import type { Conversation, Post } from '../source.js';
import type { FeishuApi } from './api/api.js';
import { readContent } from './content.js';
import { containerOf, historyPages, readBefore, readHistory, readMessage } from './history.js';
import { placeOf } from './names.js';
import type { People } from './people.js';
import type { ChatMessage } from './shapes.js';

const MOST_MESSAGES = 200;

/**
 * A conversation's first message and its latest replies, oldest first. In a direct chat people go
 * on without replying, so there it begins with what was said before, and the agent's last answers.
 */
export async function readConversation(
  api: FeishuApi,
  people: People,
  thread: Thread,
): Promise<Conversation | null> {
  const { direct, rootId } = placeOf(thread.id);
  const [root] = await readMessage(api, rootId);
  if (!root) return null;
  const before = direct ? await readBefore(api, root) : [];
  const lastTopic = before.find(({ topicId }) => topicId);
  const earlier = [...before, ...(lastTopic ? await readReplies(api, lastTopic) : [])];
  const messages = [
    ...new Map(
      earlier.sort((one, other) => +one.sentAt - +other.sentAt).map((one) => [one.id, one]),
    ).values(),
    root,
    ...(await readReplies(api, root)),
  ];
  const posts: Post[] = [];
  for (const message of messages.filter(({ type }) => type !== 'system'))
    posts.push({
      sender: await people.named(message.sender, message.chatId),
      text: readContent(message).text,
      postedAt: message.sentAt.toISOString(),
    });
  return { title: thread.title, state: 'open', posts };
}

/** Outside a topic, replies lie among the chat's other messages, and each may have begun a topic. */
async function readReplies(api: FeishuApi, root: ChatMessage): Promise<ChatMessage[]> {
  const read = await readHistory(
    historyPages(api, containerOf(root)),
    (all) => all.length >= MOST_MESSAGES || all.some(({ sentAt }) => sentAt <= root.sentAt),
  );
  const replies = read
    .filter(({ id, rootId }) => id !== root.id && (root.topicId !== null || rootId === root.id))
    .reverse();
  if (root.topicId) return replies;
  const all = new Map<string, ChatMessage>();
  for (const reply of replies)
    for (const one of [reply, ...(reply.topicId ? await readReplies(api, reply) : [])])
      all.set(one.id, one);
  return [...all.values()];
}
