import { styleText } from 'node:util';
import { hangingIndent } from './terminal.js';

const MAX_LENGTH = 150;
/** This is the width of the time and the name before each line. */
const MARGIN = 21;

/** Prints progress a line at a time. `styleText` adds colour only on a terminal. */
export class Narrator {
  private readonly began = performance.now();

  constructor(
    private readonly stream: NodeJS.WriteStream,
    private readonly write: (line: string) => unknown = (line) => stream.write(line),
  ) {}

  say(who: string, what: string): void {
    const { stream } = this;
    const seconds = `${((performance.now() - this.began) / 1000).toFixed(1)} s`.padStart(7);
    this.write(
      `${styleText('dim', seconds, { stream })}  ${styleText('cyan', who.padEnd(10), { stream })}  ${hangingIndent(what, MARGIN)}\n`,
    );
  }
}

/** Turns untrusted text into one short line, with no terminal control characters. */
export function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}
