import { z } from 'zod';
import { tool, type Tool } from '#agent';
import { abridge } from '#contracts';
import type { Kit } from './kit.js';

const MOST_LINES = 2000;
const MOST_CHARACTERS = 50_000;
const LONGEST_LINE = 2000;

const path = z.string().min(1).describe('Relative to the repository.');

export function fileTools({ workspace: { directory } }: Pick<Kit, 'workspace'>): Tool[] {
  return [
    tool({
      name: 'read',
      description:
        'Read a text file. Each line comes after its number and a tab, which are not part of the file.',
      parameters: z.object({
        path,
        offset: z.int().min(1).default(1).describe('The first line to read.'),
        limit: z.int().min(1).default(MOST_LINES),
      }),
      run: async ({ path, offset, limit }, { signal }) =>
        page(await directory.readFile(path, signal), offset, limit),
    }),
    tool({
      name: 'edit',
      description:
        'Replace one passage of a file. oldText must be in the file exactly once, whitespace included.',
      parameters: z.object({ path, oldText: z.string().min(1), newText: z.string() }),
      run: async ({ path, oldText, newText }, { signal }) => {
        await directory.writeFile(
          path,
          replaceOnce(await directory.readFile(path, signal), oldText, newText),
          signal,
        );
        return `Edited ${path}.`;
      },
    }),
    tool({
      name: 'write',
      description: 'Create a file with any missing folders, or replace all of one.',
      parameters: z.object({ path, content: z.string() }),
      run: async ({ path, content }, { signal }) => {
        await directory.writeFile(path, content, signal);
        return `Wrote ${path}.`;
      },
    }),
  ];
}

function page(file: Buffer, offset: number, limit: number): string {
  if (file.length === 0) return '[The file is empty.]';
  if (file.includes(0)) throw new Error('This is not a UTF-8 text file. Inspect it with bash.');
  const lines = new TextDecoder()
    .decode(file)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  if (offset > lines.length) throw new Error(`The file has only ${lines.length} lines.`);

  let room = MOST_CHARACTERS;
  const shown = lines
    .slice(offset - 1, offset - 1 + limit)
    .map((line, index) => `${offset + index}\t${abridge(line, LONGEST_LINE)}`)
    .filter(({ length }) => (room -= length) >= 0);
  const next = offset + shown.length;
  return (
    shown.join('\n') +
    (next <= lines.length ? `\n[${lines.length} lines in all. Go on with offset ${next}.]` : '')
  );
}

/** Works on bytes, so the rest of the file stays exactly as it was. The passage takes its line endings. */
function replaceOnce(file: Buffer, oldText: string, newText: string): Buffer {
  const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n');
  const spell =
    file.includes('\r\n') && file.includes(withCrlf(oldText)) ? withCrlf : (text: string) => text;
  const passage = Buffer.from(spell(oldText));
  const at = file.indexOf(passage);
  if (at < 0)
    throw new Error(
      'oldText is not in the file. Read the file again, and copy the passage exactly.',
    );
  if (file.includes(passage, at + 1))
    throw new Error('oldText is in the file more than once. Include more of the lines around it.');
  return Buffer.concat([
    file.subarray(0, at),
    Buffer.from(spell(newText)),
    file.subarray(at + passage.length),
  ]);
}
