import type { Tool } from '#agent';

/** The replica is stopping, and another will carry on. */
export class Drained extends Error {}

/** Stops a worker between steps. A model call is cut off, but a tool may finish: it could be half-way through a file. */
export class Drain {
  private readonly stopped = new AbortController();
  private asked = false;
  private acting = false;
  readonly signal = this.stopped.signal;

  ask(): void {
    this.asked = true;
    if (!this.acting) this.stopped.abort(new Drained('The replica is stopping.'));
  }

  act(): void {
    this.acting = true;
  }

  watch(tool: Tool): Tool {
    return {
      ...tool,
      run: (input, call) => {
        this.act();
        return tool.run(input, call);
      },
    };
  }

  /** The results of the tools that ran are in the history. */
  rest(): void {
    this.acting = false;
    if (this.asked) this.ask();
  }
}
