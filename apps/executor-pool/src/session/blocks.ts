import { abridge } from '#contracts';

// Fenced text is shortened one fence at a time. A cut across two fences would put the end of one
// sender's words under another's name.

const FENCE =
  /^(<(message|post|thread|host|summary|file|job|tool|environment|instructions)(?: [^\n]*)?>\n)([^]*?)\n<\/\2>$/gm;
const MAX_ATTRIBUTE_LENGTH = 300;

/** A block is a fence, or the text between two fences. The latter has no tag, head or tail. */
export interface Block {
  tag: string;
  head: string;
  body: string;
  tail: string;
}

/** Sizes are in bytes, which track token counts across languages better than characters do. */
export const sizeOf = (text: string): number => Buffer.byteLength(text);

export function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  const addPlain = (body: string): unknown =>
    body.trim() && blocks.push({ tag: '', head: '', body: body.trim(), tail: '' });
  let end = 0;
  for (const match of text.matchAll(FENCE)) {
    const [whole, head = '', tag = '', body = ''] = match;
    addPlain(text.slice(end, match.index));
    blocks.push({ tag, head: shortened(head), body, tail: `\n</${tag}>` });
    end = match.index + whole.length;
  }
  addPlain(text.slice(end));
  return blocks;
}

export function textOf({ head, body, tail }: Block): string {
  return head + body + tail;
}

export function attributeOf({ head }: Block, name: string): string | undefined {
  const attributes = [...head.matchAll(/ (\w+)=("(?:[^"\\]|\\.)*")/g)];
  const [, , value] = attributes.find(([, found]) => found === name) ?? [];
  return value && (JSON.parse(value) as string);
}

/** Cuts the middle out, and says so. `advice` is a sentence on how to read the rest. */
export function cutTo(text: string, max: number, advice = ''): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= max) return text;
  const gap = (count: number): string =>
    `\n[… ${count} characters left out${advice && `. ${advice}`} …]\n`;
  const half = Math.max(0, Math.floor((max - sizeOf(gap(text.length))) / 2));
  const start = bytes.toString('utf8', 0, boundary(bytes, half, -1));
  const end = bytes.toString('utf8', boundary(bytes, bytes.length - half, 1));
  return start + gap(text.length - start.length - end.length) + end;
}

/**
 * Packs the blocks into pages of about `max` bytes. A longer block continues on the next page,
 * under its own tag.
 */
export function pagesOf(blocks: Block[], max: number): string[] {
  const pages: string[][] = [];
  let left = 0;
  for (const part of blocks.flatMap((block) => partsOf(block, max))) {
    if (sizeOf(part) > left) {
      pages.push([]);
      left = max;
    }
    pages.at(-1)?.push(part);
    left -= sizeOf(part) + 1;
  }
  return pages.map((parts) => parts.join('\n'));
}

function partsOf(block: Block, max: number): string[] {
  if (sizeOf(textOf(block)) <= max) return [textOf(block)];
  const step = Math.floor(Math.max(max - sizeOf(block.head + block.tail), max / 2));
  const bytes = Buffer.from(block.body);
  const count = Math.max(1, Math.ceil(bytes.length / step));
  const startOf = (index: number): number => boundary(bytes, index * step, 1);
  return Array.from({ length: count }, (_part, index) =>
    textOf({
      ...block,
      head: block.head.replace(/>\n$/, ` part="${index + 1} of ${count}">\n`),
      body: bytes.toString('utf8', startOf(index), startOf(index + 1)),
    }),
  );
}

/** Finds the nearest offset, in that direction, that is not inside a UTF-8 character. */
function boundary(bytes: Buffer, from: number, direction: 1 | -1): number {
  let at = from;
  while (((bytes[at] ?? 0) & 0xc0) === 0x80) at += direction;
  return at;
}

function shortened(head: string): string {
  if (head.length <= MAX_ATTRIBUTE_LENGTH) return head;
  return head.replace(/"(?:[^"\\]|\\.)*"/g, (value) =>
    value.length > MAX_ATTRIBUTE_LENGTH
      ? JSON.stringify(abridge(value.slice(1, -1), MAX_ATTRIBUTE_LENGTH / 2))
      : value,
  );
}
