/** Long enough for the first request to the model to be on its way, and far shorter than its answer takes. */
const HEAD_START_MS = 100;

/** Work on a directory that goes on while the model thinks. Tools wait for it, and start it early if need be. */
export class CatchUp {
  private readonly leaving = new AbortController();
  private readonly timer = setTimeout(() => void this.done(), HEAD_START_MS);
  private running: Promise<void> | undefined;

  /** `work` must not throw. */
  constructor(private readonly work: (signal: AbortSignal) => Promise<void>) {}

  /** A waiter whose signal aborts takes the work with it. */
  async done(signal = this.leaving.signal): Promise<void> {
    clearTimeout(this.timer);
    const abort = (): void => this.leaving.abort();
    signal.addEventListener('abort', abort);
    await (this.running ??= this.work(this.leaving.signal));
    signal.removeEventListener('abort', abort);
  }

  async cancel(): Promise<void> {
    clearTimeout(this.timer);
    this.leaving.abort();
    await this.running;
  }
}
