import { Parser } from 'htmlparser2';
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true, linkify: true });

/** GitHub links no mention inside these. It does inside a quote, but quoting is not asking. */
const NOT_OWN_PROSE = new Set([
  'a',
  'blockquote',
  'code',
  'pre',
  'tt',
  'script',
  'style',
  'template',
]);

/** A whole login or team. `@name_x` and `@name.js` are neither. */
const MENTION = /(?<![\w/`@])@([a-z\d][a-z\d-]*)(\/[\w-]+)?(?![\w/-]|\.\w)/gi;

export interface Prose {
  /** In lower case. A team is `org/team`. */
  mentions: Set<string>;
  imageUrls: string[];
}

/** Reads Markdown the way GitHub does: rendered first. HTML comments never reach the text. */
export function readProse(source: string): Prose {
  const imageUrls = new Set<string>();
  const open: string[] = [];
  let prose = '';
  new Parser({
    onopentag(name, { src }) {
      if (NOT_OWN_PROSE.has(name)) open.push(name);
      if (name === 'img' && src && !open.includes('blockquote')) imageUrls.add(src);
      prose += ' ';
    },
    onclosetag(name) {
      if (NOT_OWN_PROSE.has(name)) open.pop();
      prose += ' ';
    },
    ontext(text) {
      if (open.length === 0) prose += text;
    },
  }).end(markdown.render(source));

  const mentions = [...prose.matchAll(MENTION)].map(([mention]) => mention.slice(1).toLowerCase());
  return { mentions: new Set(mentions), imageUrls: [...imageUrls] };
}
