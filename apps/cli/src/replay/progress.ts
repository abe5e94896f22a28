import { MultiBar, Presets, type SingleBar } from 'cli-progress';
import { Narrator, oneLine } from '../narrator.js';
import { dollars } from '../terminal.js';
import type { Run } from './runs.js';

/** Prints a line for each result. On a terminal, a bar below the lines shows the current step. */
export class Progress implements Disposable {
  private readonly bars: MultiBar | null = null;
  private readonly bar: SingleBar | undefined;
  private readonly narrator: Narrator;

  constructor(private readonly run: Run) {
    const stream = process.stderr;
    if (stream.isTTY) {
      const format = '{bar} {value}/{total}  {spent}  {duration_formatted}  {step}';
      // With `linewrap`, the library cuts the line to fit and leaves the terminal's settings alone.
      const look = {
        format,
        barsize: 20,
        linewrap: true,
        clearOnComplete: true,
        forceRedraw: true,
      };
      this.bars = new MultiBar({ stream, ...look }, Presets.shades_classic);
    }
    const { bars } = this;
    this.bar = bars?.create(run.count * Math.max(1, run.models.length), 0, { spent: '', step: '' });
    this.narrator = new Narrator(stream, bars ? (line) => bars.log(line) : undefined);
  }

  say(who: string, what: string): void {
    this.narrator.say(who, what);
    this.step('', '');
  }

  /** Announces a step that takes a while: in the bar, or as a line where there is no bar. */
  begin(who: string, what: string): void {
    if (this.bar) this.step(who, what);
    else this.say(who, what);
  }

  /** Shows a small step in the bar, and nowhere else. */
  step(who: string, what: string): void {
    const { cases, models, cost, budget } = this.run;
    const done = models.length > 0 ? cases.flatMap(({ attempts }) => attempts) : cases;
    const spent = `${dollars(cost)} of ${dollars(budget)}`;
    this.bar?.update(done.length, { spent, step: oneLine(`${who}  ${what}`) });
  }

  [Symbol.dispose](): void {
    // The lines that are still queued are printed only by an update.
    this.bars?.update();
    this.bars?.stop();
  }
}
