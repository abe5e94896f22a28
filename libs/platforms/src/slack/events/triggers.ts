import type { Settings } from '#contracts';
import type { IncomingTrigger, Thread } from '#domain';
import { inThread } from '../../chats/triggers.js';
import type { Bot } from '../api.js';
import { contentOf, mentionedIn, uncountedMentionIn } from '../content.js';
import { chatOf, keyOf, linkTo, threadAt, timeOf } from '../names.js';
import { senderOf } from '../people.js';
import type { SlackEvent } from './parse.js';

export function addresses(channel: string, text: string, bot: Bot): boolean {
  return chatOf(channel).direct || mentionedIn(text).includes(bot.user_id);
}

/** Builds a message's Thread and Trigger, as far as that needs no call. */
export function readMessage(
  { channel, message }: Extract<SlackEvent, { type: 'message' | 'edit' }>,
  { bot, settings }: { bot: Bot; settings: Settings },
): { thread: Thread; trigger: IncomingTrigger } {
  const { ts, thread_ts: rootId = ts } = message;
  const place = { ...chatOf(channel), rootId };
  const { text } = contentOf(message, new Map([[bot.user_id, bot.user]]));
  const thread = threadAt(place, text, bot.url, settings);
  const addressed = addresses(channel, message.text, bot);
  const uncountedMention = !addressed && uncountedMentionIn(message.text, bot.user_id);
  const trigger: IncomingTrigger = {
    id: keyOf('message', { channel, ts }),
    ...inThread(place, thread),
    url: linkTo(bot.url, { channel, ts }, rootId),
    kind: 'comment',
    sender: senderOf(message),
    listed: false,
    text,
    addressed,
    mentionsOthers: mentionedIn(message.text).some((id) => id !== bot.user_id),
    replyTo: ts,
    detail: { links: [], ...(uncountedMention && { uncountedMention }) },
    occurredAt: timeOf(ts),
  };
  return { thread, trigger };
}
