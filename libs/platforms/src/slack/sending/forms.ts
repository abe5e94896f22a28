import { abridge } from '#contracts';
import type { Message } from '#domain';
import { withButtons } from '../../chats/questions.js';

// Builds the forms that a message can take on Slack. All outgoing text passes through here.

export interface Form {
  /** With blocks, this is what notifications and history show. */
  text: string;
  mrkdwn: false;
  blocks?: object[];
}

// These are Slack's limits, in characters. It cuts a plain text at 40,000.
const MAX_MARKDOWN = 12_000;
const MAX_PLAIN = 39_000;
const MAX_BESIDE_BLOCKS = 3000;
const MAX_CAPTION = 2000;
const MAX_BUTTONS = 25;

/** Matches an uploaded image on a line of its own. */
const IMAGE = /\n+!\[(.*)\]\(slack:\/\/file\/(\w+)\)$/gm;

/**
 * Markdown has no escape that Slack is known to respect in a mention, so a zero-width space breaks
 * whatever could become one. A comment and a doctype cannot, and stay whole for whoever copies code.
 */
function withoutPings(text: string): string {
  return text
    .replace(/(?:<|&lt;|&#0*60;|&#x0*3c;)(?=\\?[!@&])(?!!--|!doctype)/gi, '$&\u200B')
    .replace(
      /(?<![a-z\d])@(?=(?:channel|here|everyone|group)(?![a-z\d]))|(?<=\]\(\s*)@/gi,
      '@\u200B',
    );
}

/** With its three special characters escaped and its markup off, a text can mention nobody. */
export function asPlainText(text: string, max = MAX_PLAIN): Form {
  for (let length = max; ; length = Math.floor(length * 0.8)) {
    const escaped = abridge(text, length)
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;');
    if (escaped.length <= max) return { text: escaped, mrkdwn: false };
  }
}

/** Lists the forms to try, from the best to the one that Slack always takes. */
export function formsOf({ id, text, choices }: Pick<Message, 'id' | 'text' | 'choices'>): Form[] {
  const words = text.replace(IMAGE, '');
  const images = [...text.matchAll(IMAGE)].map(([, caption, file]) => ({
    type: 'image',
    slack_file: { id: file },
    alt_text: caption?.slice(0, MAX_CAPTION).toWellFormed() || 'Image',
  }));
  const question = withButtons({
    text: words,
    choices: choices.length <= MAX_BUTTONS ? choices : [],
  });
  const buttons = question.labels.map((label, choice) => ({
    type: 'button',
    action_id: `choice-${choice}`,
    text: { type: 'plain_text', text: label, emoji: false },
    value: JSON.stringify({ question: id, choice }),
  }));
  const markdown = { type: 'markdown', text: withoutPings(question.text) };
  const actions = buttons.length > 0 ? [{ type: 'actions', elements: buttons }] : [];
  const rich = (shown: object[]): Form => ({
    ...asPlainText(words, MAX_BESIDE_BLOCKS),
    blocks: [markdown, ...shown, ...actions],
  });
  if (markdown.text.length > MAX_MARKDOWN) return [asPlainText(words)];
  return [...(images.length > 0 ? [rich(images)] : []), rich([]), asPlainText(words)];
}
