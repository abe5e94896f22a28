import { inlineCode, plainMarkdown } from '../messages/markdown.js';
import type { Lesson } from '../types/lesson.js';

type Written = Pick<Lesson, 'text' | 'teacher' | 'sourceUrl'>;

const HEADING = '## Lessons';

/** Leaves only what a reviewer can see, on one line. */
export function visibleLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\u0085]+/g, ' ')
    .replace(/[\p{C}\p{Default_Ignorable_Code_Point}]/gu, '')
    .replace(/ +/g, ' ')
    .trim();
}

export function lineOf(lesson: Written): string {
  // A line that starts like a heading or a list would be one.
  const text = asText(lesson.text).replace(/^(\d*)([#+.)-])/, '$1\\$2');
  return `- ${text} ${citationOf(lesson)}`;
}

function citationOf({ teacher, sourceUrl }: Written): string {
  const name = escaped(visibleLine(teacher).replace(/[@`]/g, ''));
  const address = sourceUrl.replace(
    /[\s()<>@`\\;]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  return /^https?:\/\//.test(address) ? `([${name}](${address}))` : `(${name})`;
}

/**
 * Keeps code spans, and escapes all other markup. A word with an at sign becomes code, where it can
 * neither mention anybody nor import a file.
 */
function asText(text: string): string {
  const isBalanced = text.split('`').length % 2 === 1;
  const pieces = (isBalanced ? text : text.replaceAll('`', "'")).split(/((?:`[^`]*`|@[^\s`]*)+)/);
  return pieces
    .map((piece, at) => {
      if (at % 2 === 0) return escaped(piece);
      return inlineCode(piece.replaceAll('`', '') || ' ');
    })
    .join('');
}

/** An entity could spell an at sign. */
function escaped(text: string): string {
  return plainMarkdown(text).replace(/&(?=#?\w+;)/g, '\\&');
}

/** Adds lines at the end of the file's section of lessons, which it makes if there is none. */
export function withLines(file: string, added: string[]): string {
  const newline = file.includes('\r\n') ? '\r\n' : '\n';
  const lines = file.split(/(?<=\n)/).filter(Boolean);
  let isCode = false;
  const headings = lines.flatMap((line, at) => {
    if (/^(```|~~~)/.test(line)) isCode = !isCode;
    return !isCode && /^#{1,6} /.test(line) ? at : [];
  });
  const own = headings.findLast((at) => /^#+ Lessons\s*$/i.test(String(lines[at])));
  const next = own === undefined ? undefined : headings.find((at) => at > own);
  const last = lines.slice(0, next).findLastIndex((line) => /[^ \t\r\n]/.test(line));

  const before = lines.slice(0, last + 1).join('');
  const opening =
    own === undefined ? [...(before ? [''] : []), HEADING, ''] : last === own ? [''] : [];
  return [
    before,
    before && !before.endsWith('\n') ? newline : '',
    ...[...opening, ...added].map((line) => line + newline),
    ...lines.slice(last + 1),
  ].join('');
}

/** A line that the team has reworded is known by its citation, unless it is another lesson's. */
export function isKeptIn(file: string, lesson: Written, all: Written[]): boolean {
  const others = all.filter((other) => other !== lesson).map(lineOf);
  return file
    .split(/\r?\n/)
    .some(
      (line) =>
        !others.includes(line) &&
        (line.includes(citationOf(lesson)) || line.includes(asText(lesson.text))),
    );
}
