import { call, type Chat, type Reply } from './chat.js';
import { messagesIn } from './messages.js';

/** Returns what a message asks the agent to remember, if it does. */
export function askedToRemember(text: string): string | undefined {
  const [, rule] = /(?:\bremember that |记住[，：]?)(.+)/i.exec(text) ?? [];
  return rule?.replace(/^./, (first) => first.toUpperCase());
}

/** Takes each sentence of a review that starts with "Always" or "Never" as a lesson. */
export function learnerScript({ inputs }: Chat): Reply {
  const taught = inputs.flatMap(messagesIn).flatMap(({ id, text }) => {
    const lessons = text.match(/\b(Always|Never) .*?\.(?=\s|$)/g);
    return lessons ? { id, lessons } : [];
  });
  return call('lessons', { taught });
}
