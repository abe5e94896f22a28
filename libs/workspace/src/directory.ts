import type { Server } from 'node:net';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { explainBreach, MB, type Breach, type LimitedResult } from './limits/limits.js';
import { DiskFull, failedForSpace } from './limits/space.js';
import { Output } from './output.js';
import type { Exposure, SandboxView, Sandbox, SandboxCommand } from './sandboxes/sandbox.js';

/** The model can make any of the host's scripts hang, with a named pipe or a git filter. */
const SCRIPT_MS = 600_000;
const NO_HOOKS = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'core.hooksPath',
  GIT_CONFIG_VALUE_0: '/dev/null',
};

const REQUIRE_FILE = '[ -f "$1" ] || { printf "%s is not a file.\\n" "$1" >&2; exit 1; }';
/**
 * The content is first received outside the directory, so a killed command leaves no stray file. It
 * is then copied next to the target and renamed into place. The dot preserves a trailing newline in
 * a file name.
 */
const WRITE_FILE = `name=$1; refuse() { printf '%s %s.\\n' "$name" "$1" >&2; exit 1; }
  case $name in */) refuse 'is not a file' ;; /*) file=$name ;; *) file=./$name ;; esac
  [ ! -e "$file" ] || [ -f "$file" ] || refuse 'is not a file'
  [ ! -e "$file" ] || [ -w "$file" ] || refuse 'is read-only'
  received=$(mktemp); fresh=$received; trap 'rm -f "$received" "$fresh"' EXIT
  cat >"$received"
  [ $(wc -c <"$received") -eq "$2" ] || refuse 'was left as it was, because its content was cut off'
  if [ -L "$file" ]; then
    file=$(readlink -f "$file" && echo .) || refuse 'is a link that leads nowhere'
    file=\${file%??}
  fi
  mkdir -p "\${file%/*}/"; fresh=\${file%/*}/.\${received##*/}
  [ ! -e "$file" ] || cp -p "$file" "$fresh"
  cat "$received" >"$fresh"; mv -f "$fresh" "$file"`;

export interface ScriptOptions {
  /**
   * The script sees these as $1, $2 and so on. Untrusted text must reach a script only this way.
   */
  args?: string[];
  stdin?: Readable | Buffer | string;
  maxMb?: number;
  /** Receives the output as it arrives, for output that is too large to hold in memory. */
  sink?: (chunk: Buffer) => void;
  signal: AbortSignal;
}

export interface ShellOptions {
  shell: 'bash' | 'sh';
  output: Pick<Output, 'add'>;
  cwd?: string;
  env?: Record<string, string>;
  /** This is called if the command passed one of the Ticket's limits. */
  onBreach?: (breach: Breach) => void;
  signal: AbortSignal;
}

export class TooLarge extends Error {}

/** Gives access to one Ticket's directory through the sandbox. */
export class Directory {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly view: SandboxView,
    private readonly env: Record<string, string>,
    private readonly subfolder = '.',
  ) {}

  get path(): string {
    return this.view.directory;
  }

  get home(): string {
    return this.view.home;
  }

  get temp(): string {
    return this.view.temp;
  }

  get borrowed(): string | undefined {
    return this.view.borrowed;
  }

  /** Returns the same sandbox view, with the host's scripts starting in a subfolder. */
  within(subfolder: string): Directory {
    return new Directory(this.sandbox, this.view, this.env, `${this.subfolder}/${subfolder}`);
  }

  /**
   * Runs a command from the model or the operator, and returns its exit status. If it passes one of
   * the Ticket's limits, its output ends by saying which.
   */
  async shell(
    command: string,
    { shell, output, cwd = this.path, env, onBreach, signal }: ShellOptions,
  ): Promise<number> {
    const keep = (chunk: Buffer): void => {
      output.add(chunk);
      discard(chunk);
    };
    const { status, breach } = await this.sandbox.runLimited({
      view: this.view,
      cwd,
      // One pipe for both streams keeps them in the order that they were written in.
      argv: [shell, '-c', `exec 2>&1; ${command}`],
      env: { ...this.env, ...env },
      stdout: keep,
      stderr: keep,
      signal,
    });
    if (breach) {
      output.add(Buffer.from(`\n[${explainBreach(breach)}]\n`));
      onBreach?.(breach);
    }
    return status;
  }

  /**
   * Runs an operator's command whose standard streams the host uses. Its HOME is the Ticket's home,
   * even with no sandbox. The command sees `args` as $1, $2 and so on.
   */
  runInteractive(
    command: string,
    {
      env,
      args = [],
      ...streams
    }: Omit<SandboxCommand, 'view' | 'cwd' | 'argv'> & { args?: string[] },
  ): Promise<LimitedResult> {
    return this.sandbox.runLimited({
      ...streams,
      view: this.view,
      cwd: this.path,
      argv: ['sh', '-c', command, 'sh', ...args],
      env: { HOME: this.view.home, ...this.env, ...env },
    });
  }

  expose(server: Server): Promise<Exposure> {
    return this.sandbox.expose(server, this.view);
  }

  /**
   * Runs one of the host's own scripts and returns its output. If it fails, this throws with its
   * stderr, or with `DiskFull`. No limit applies, so that work can always be saved.
   */
  async script(script: string, options: ScriptOptions): Promise<Buffer> {
    const { args = [], stdin, maxMb = 64, sink, signal } = options;
    const chunks: Buffer[] = [];
    const errors = new Output(4000);
    const cutOff = new AbortController();
    const timer = setTimeout(() => cutOff.abort(new Error('It took too long.')), SCRIPT_MS);
    let size = 0;
    const running = this.sandbox.run({
      view: this.view,
      cwd: this.path,
      argv: ['sh', '-ec', `cd "$0"; ${script}`, this.subfolder, ...args],
      env: { ...this.env, ...NO_HOOKS },
      stdin:
        stdin === undefined || stdin instanceof Readable
          ? stdin
          : Readable.from([Buffer.from(stdin)]),
      stdout: (chunk) => {
        size += chunk.length;
        if (size > maxMb * MB) cutOff.abort(new TooLarge(`It is larger than ${maxMb} MB.`));
        else if (!sink) chunks.push(chunk);
        else
          try {
            sink(chunk);
          } catch (error) {
            cutOff.abort(error);
          }
      },
      stderr: errors.add,
      signal: AbortSignal.any([signal, cutOff.signal]),
    });
    const status = await running.finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    cutOff.signal.throwIfAborted();
    if (status === 0) return Buffer.concat(chunks);
    const failure = new Error(
      errors.toString().trim() || `A command exited with status ${status}.`,
    );
    const isFull = failedForSpace(
      failure.message,
      [this.path, this.view.temp].map((path) => dirname(path)),
    );
    throw isFull ? new DiskFull({ cause: failure }) : failure;
  }

  async text(script: string, args: string[], signal: AbortSignal): Promise<string> {
    return (await this.script(script, { args, signal })).toString().trimEnd();
  }

  /**
   * Empties the directory, and also its home and temporary folders, because the next `setup` would
   * run a dotfile left there. The machine's mirror settings are then copied into the home.
   */
  async empty(signal: AbortSignal): Promise<void> {
    const { directory, home, temp } = this.view;
    const script = `settings=$1; shift; chmod -R u+w "$@" 2>/dev/null || true
      find "$@" -mindepth 1 -maxdepth 1 -exec rm -rf -- {} +
      [ -z "$settings" ] || cp -R "$settings/." "$1"`;
    const args = [(await this.sandbox.homeSettings(this.view)) ?? '', home, directory, temp];
    await this.script(script, { args, signal });
  }

  async isEmpty(signal: AbortSignal): Promise<boolean> {
    return (await this.text('ls -A | head -n 1', [], signal)) === '';
  }

  readFile(path: string, signal: AbortSignal): Promise<Buffer> {
    const script = `${REQUIRE_FILE}; cat <"$1"`;
    return this.script(script, { args: [path], maxMb: 16, signal });
  }

  /** Returns null if the path does not exist. */
  async readFileIfAny(path: string, signal: AbortSignal): Promise<Buffer | null> {
    const script = `[ -e "$1" ] || exit 0; ${REQUIRE_FILE}; printf +; cat <"$1"`;
    const marked = await this.script(script, { args: [path], maxMb: 16, signal });
    return marked.length > 0 ? marked.subarray(1) : null;
  }

  /** Writes atomically. An existing file keeps its mode, and a symlink is followed. */
  async writeFile(path: string, content: Buffer | string, signal: AbortSignal): Promise<void> {
    const args = [path, String(Buffer.byteLength(content))];
    await this.script(WRITE_FILE, { args, stdin: content, signal });
  }
}

/**
 * Frees a chunk's memory at once. Left to the garbage collector, a flood of output swells the
 * process.
 */
function discard({ buffer, length }: Buffer): void {
  if (buffer instanceof ArrayBuffer && buffer.byteLength === length) buffer.transfer(0);
}
