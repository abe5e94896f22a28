import { abridge, type EntryOf } from '#contracts';
import type { Thread, Trigger, Trust } from '#domain';
import type { Conversation } from '#sources';

// How outside text is shown to a model: inside a tag that it cannot close, under the sender that
// the platform named.

type Tag = 'message' | 'post' | 'thread' | 'host' | 'summary' | 'file' | 'job';
type Attributes = Record<string, string | number | null | undefined>;

const OUR_TAGS = /<(?=\s*\/?\s*(message|post|thread|host|summary|file|job)\b)/gi;

export function fence(tag: Tag, attributes: Attributes, text: string): string {
  return element(tag, attributes, text.replace(OUR_TAGS, '&lt;'));
}

export function hostNote(text: string): EntryOf<'input'> {
  return { role: 'input', weight: 'context', text: fence('host', {}, text), images: [] };
}

export function placeOf({ kind, number }: Thread): string {
  return kind === 'request' ? 'the admin API' : `${kind} #${number}`;
}

export function showTrigger(
  { id, kind, sender, text, detail }: Trigger,
  thread: Thread,
  trust: Trust,
  note?: string,
): string {
  const { title, verdict, code } = detail;
  const attributes = {
    id,
    kind,
    on: placeOf(thread),
    from: sender.name,
    trust,
    title,
    verdict,
    file: code?.path,
    line: code?.line,
    note,
  };
  return fence(
    'message',
    attributes,
    code ? `${text}\n\nThe lines that it is about:\n${abridge(code.hunk, 2000)}` : text,
  );
}

/** Within about `most` characters: the opening post, and as many of the latest as fit. */
export function showConversation(
  number: number,
  { title, state, posts }: Conversation,
  most: number,
): string {
  const [opening = '', ...replies] = posts.map(({ sender, text, postedAt }) =>
    fence('post', { from: sender.name, at: postedAt }, abridge(text, most / 3)),
  );
  let room = most - opening.length;
  const left = replies.findLastIndex(({ length }) => (room -= length) < 0) + 1;
  const gap = left > 0 ? [`[… ${left} earlier posts left out …]`] : [];
  return element(
    'thread',
    { number, title, state },
    [opening, ...gap, ...replies.slice(left)].join('\n'),
  );
}

function element(tag: Tag, attributes: Attributes, content: string): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value != null)
    .map(
      ([name, value]) =>
        ` ${name}="${String(value).replace(/["<>\r\n]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`,
    );
  return `<${tag}${written.join('')}>\n${content}\n</${tag}>`;
}
