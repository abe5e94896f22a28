import { EventEmitter } from 'node:events';

/** Long enough for the first request to the model to be on its way, and far shorter than its answer takes. */
const HEAD_START_MS = 100;

/** Work on a directory that goes on while the model thinks. Tools wait for it, and start it early if need be. */
export class CatchUp extends EventEmitter<{ failed: [error: unknown] }> {
  private readonly leaving = new AbortController();
  private readonly timer = setTimeout(() => void this.done(), HEAD_START_MS);
  private running: Promise<void> | undefined;

  constructor(private readonly work: (signal: AbortSignal) => Promise<void>) {
    super();
  }

  /** A waiter whose signal aborts takes the work with it. */
  async done(signal = this.leaving.signal): Promise<void> {
    clearTimeout(this.timer);
    const abort = (): void => this.leaving.abort();
    signal.addEventListener('abort', abort);
    await (this.running ??= this.work(this.leaving.signal).catch((error: unknown) => {
      if (!this.leaving.signal.aborted) this.emit('failed', error);
    }));
    signal.removeEventListener('abort', abort);
  }

  async cancel(): Promise<void> {
    clearTimeout(this.timer);
    this.leaving.abort();
    await this.running;
  }
}
