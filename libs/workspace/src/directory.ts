import { Readable } from 'node:stream';
import { Output } from './output.js';
import type { Sandbox } from './sandboxes/sandbox.js';

const SHELL_OUTPUT_BYTES = 30_000;
const MB = 2 ** 20;

export interface Script {
  /** Available as $1, $2 and so on. Outside text reaches a script only this way. */
  args?: string[];
  stdin?: Readable | Buffer | string;
  mostMb?: number;
  signal: AbortSignal;
}

export interface ShellResult {
  /** Null if the command ran out of time. */
  status: number | null;
  output: string;
}

export class TooLarge extends Error {}

/** One Ticket's directory, as seen through the sandbox. */
export class Directory {
  constructor(
    private readonly sandbox: Sandbox,
    readonly path: string,
    private readonly env: Record<string, string>,
  ) {}

  /** Runs a model's command. Whatever it does is a result, not an error. */
  async shell(
    command: string,
    { seconds, signal }: { seconds: number; signal: AbortSignal },
  ): Promise<ShellResult> {
    const output = new Output(SHELL_OUTPUT_BYTES);
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const status = await this.sandbox.run({
      directory: this.path,
      // One pipe for both streams keeps them in the order that they were written in.
      argv: ['bash', '-c', `exec 2>&1; ${command}`],
      env: this.env,
      stdout: output.add,
      stderr: output.add,
      signal: AbortSignal.any([signal, timeout]),
    });
    signal.throwIfAborted();
    return { status: timeout.aborted ? null : status, output: output.toString() };
  }

  /** Runs one of the host's own scripts and gives its output. A failure throws with what it said. */
  async script(script: string, { args = [], stdin, mostMb = 64, signal }: Script): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const errors = new Output(4000);
    const overflow = new AbortController();
    let size = 0;
    const status = await this.sandbox.run({
      directory: this.path,
      argv: ['sh', '-ec', script, 'sh', ...args],
      env: this.env,
      stdin:
        stdin === undefined || stdin instanceof Readable
          ? stdin
          : Readable.from([Buffer.from(stdin)]),
      stdout: (chunk) => {
        size += chunk.length;
        if (size > mostMb * MB) overflow.abort(new TooLarge(`It is larger than ${mostMb} MB.`));
        else chunks.push(chunk);
      },
      stderr: errors.add,
      signal: AbortSignal.any([signal, overflow.signal]),
    });
    signal.throwIfAborted();
    overflow.signal.throwIfAborted();
    if (status !== 0)
      throw new Error(errors.toString().trim() || `A command exited with status ${status}.`);
    return Buffer.concat(chunks);
  }

  readFile(path: string, signal: AbortSignal): Promise<Buffer> {
    const script = '[ -f "$1" ] || { printf "%s is not a file.\\n" "$1" >&2; exit 1; }; cat <"$1"';
    return this.script(script, { args: [path], mostMb: 16, signal });
  }

  async writeFile(path: string, content: Buffer | string, signal: AbortSignal): Promise<void> {
    const script = `[ -f "$1" ] || [ ! -e "$1" ] || { printf "%s is not a file.\\n" "$1" >&2; exit 1; }
      mkdir -p -- "$(dirname -- "$1")"; cat >"$1"`;
    await this.script(script, { args: [path], stdin: content, signal });
  }
}
