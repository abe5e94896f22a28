import { abridge } from '#contracts';
import type { Message } from '#domain';
import { withButtons } from '../../chats/questions.js';

// Builds the formats that a message can take on Feishu. All outgoing text passes through here.

export interface Form {
  msg_type: 'interactive' | 'post' | 'text';
  content: string;
}

// Feishu's limits are 30 and 150 KB, on a request in which the content is JSON within JSON.
const RICH_BYTES = 28_000;
export const TEXT_BYTES = 140_000;

/** Matches an uploaded image on a line of its own. A post shows one only as a paragraph apart. */
const IMAGE = /\n+!\[.*\]\((img_[\w-]+)\)$/gm;

export function withoutImages(text: string): string {
  return text.replace(IMAGE, '');
}

/** Feishu has no escape for a mention, so its tag gets a full-width bracket. */
function withoutPings(text: string): string {
  return text
    .replace(/(?:<|&lt;|&#0*60;|&#x0*3c;)(?=\s*\/?\s*at\b)/gi, '＜')
    .replace(/@(?=_all)/gi, '@\u200B');
}

/** A company's content audit can refuse a message for an email address or a phone number. */
export function withoutContacts(text: string): string {
  return text
    .replace(/[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+/g, '[email]')
    .replace(/(?<![\w/#.-])\+?\d(?:[ -]?\d){9,13}(?![\w/])/g, '[number]');
}

/**
 * Builds a card for a question with choices, and otherwise a post. Returns null if the message is
 * too large.
 */
export function richForm(message: Pick<Message, 'id' | 'text' | 'choices'>): Form | null {
  const md = { tag: 'md', text: withoutPings(withoutImages(message.text)) };
  const images = [...message.text.matchAll(IMAGE)].map(([, key]) => [
    { tag: 'img', image_key: key },
  ]);
  const form: Form =
    message.choices.length > 0
      ? { msg_type: 'interactive', content: JSON.stringify(card(message)) }
      : { msg_type: 'post', content: JSON.stringify({ zh_cn: { content: [[md], ...images] } }) };
  return sizeOf(form) <= RICH_BYTES ? form : null;
}

export function plainForm(text: string, maxBytes: number): Form {
  for (let max = Math.min(text.length, maxBytes); ; max = Math.floor(max * 0.8)) {
    const content = JSON.stringify({ text: withoutPings(abridge(text, max)) });
    const form: Form = { msg_type: 'text', content };
    if (sizeOf(form) <= maxBytes) return form;
  }
}

export function sizeOf({ content }: Form): number {
  return Buffer.byteLength(JSON.stringify(content));
}

function card(message: Pick<Message, 'id' | 'text' | 'choices'>): object {
  const { text, labels } = withButtons(message);
  const buttons = labels.map((label, choice) => ({
    tag: 'button',
    text: { tag: 'plain_text', content: withoutPings(label) },
    behaviors: [{ type: 'callback', value: { question: message.id, choice } }],
  }));
  const content = withoutPings(text);
  return { schema: '2.0', body: { elements: [{ tag: 'markdown', content }, ...buttons] } };
}
