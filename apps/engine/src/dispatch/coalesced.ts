/** Work that runs one at a time. However many ask during a run, one more run serves them all. */
export class Coalesced {
  private running: Promise<void> | null = null;
  private wanted = false;
  private stopped = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  request(): void {
    if (this.stopped) return;
    this.wanted = true;
    this.running ??= this.drain();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
  }

  private async drain(): Promise<void> {
    while (this.wanted && !this.stopped) {
      this.wanted = false;
      await this.work().catch(this.onError);
    }
    this.running = null;
  }
}
