import { dirname } from 'node:path';
import pLimit from 'p-limit';
import type { SandboxCommand, SandboxView } from '../sandboxes/command.js';
import { DiskUse } from './disk-use.js';
import { MB } from './limits.js';
import { greatest, sum, type WatchedCommand } from './watched-command.js';

const WALK_MS = 120_000;
/** As root of a user namespace, `du` also counts the folders that a command has made unreadable. */
const WALK = 'if unshare -r true; then exec unshare -r du -skxc "$@"; fi; exec du -skxc "$@"';

export type Run = (command: SandboxCommand) => Promise<number>;

/** Holds the bytes that each command wrote in one period. */
type Writes = Map<WatchedCommand, number>;

export interface WatchedTicket {
  view: SandboxView;
  /** Runs a command in the Ticket's sandbox, with no limits. */
  run: Run;
  /** Lists the commands whose results have not been returned yet, oldest first. */
  commands: WatchedCommand[];
}

/** Keeps one Ticket to its disk limit, and keeps it from taking the last of a disk's space. */
export class DiskWatch {
  private readonly use: DiskUse;
  private readonly oneAtATime = pLimit(1);
  private wasExhausted = false;
  private duringLastWalk: Writes = new Map();

  constructor(private readonly ticket: WatchedTicket) {
    const { directory, home, temp } = ticket.view;
    // The model can replace its own folders with links, but not their parents.
    this.use = new DiskUse([directory, home, temp].map((folder) => dirname(folder)));
  }

  beforeCommand(): void {
    this.use.sample();
  }

  /** This can take as long as a walk of the folders, so the watchdog does not wait for it. */
  async check(): Promise<void> {
    const { use, limit } = this;
    use.sample();
    await this.guardReserve();
    if (limit !== null && this.oneAtATime.activeCount === 0 && use.isDue(limit))
      await this.oneAtATime(() => this.measure(limit));
  }

  /** A command can pass the limit between two rounds, and the model must still be told. */
  async afterCommand(command: WatchedCommand, status: number): Promise<void> {
    const { use, limit } = this;
    use.sample();
    if (limit !== null && (use.isOver(limit) || use.mayHavePassed(limit))) {
      const bytes = await this.oneAtATime(() => this.measure(limit));
      if (bytes > limit) command.end({ of: 'disk', limit: limit / MB, found: megabytes(bytes) });
    }
    if (status !== 0) this.endForSpace(command);
  }

  private get limit(): number | null {
    const diskMb = this.ticket.view.limits?.diskMb ?? null;
    return diskMb === null ? null : diskMb * MB;
  }

  private async measure(limit: number): Promise<number> {
    const earlier = [...this.ticket.commands];
    const ahead = await writesOf(earlier);
    const { bytes, grewBy } = await this.use.measure(limit, () => this.walk());
    // The cause may have ended during the walk, or have begun during it.
    const commands = [...new Set([...earlier, ...this.ticket.commands])];
    // A walk may miss what is written while it runs, so that counts for the next walk too.
    const during = await writesOf(commands);
    const writer = busiestWriter(commands, [this.duringLastWalk, ahead, during]);
    this.duringLastWalk = during;
    if (grewBy === 0) return bytes;
    // The counters miss a command that has exited, and one that allocates space without writing.
    const cause =
      writer && writer.bytes >= grewBy / 2
        ? writer.command
        : (commands.findLast(({ isLive }) => !isLive) ?? commands.at(-1));
    cause?.end({ of: 'disk', limit: limit / MB, found: megabytes(bytes) });
    return bytes;
  }

  private async guardReserve(): Promise<void> {
    const { exhausted } = this.use;
    // The first reading of the counters includes what was written while there was room.
    const isFilling = this.wasExhausted && exhausted !== null && exhausted.lostBytes > 0;
    this.wasExhausted = exhausted !== null;
    if (!exhausted) return;
    const live = this.ticket.commands.filter(({ isLive }) => isLive);
    const writer = busiestWriter(live, [await writesOf(live)]);
    if (isFilling && writer && writer.bytes >= exhausted.lostBytes / 2)
      this.endForSpace(writer.command);
  }

  private endForSpace(command: WatchedCommand): void {
    if (!this.use.exhausted) return;
    const { reserveBytes, freeBytes } = this.use.exhausted;
    command.end({ of: 'space', limit: megabytes(reserveBytes), found: Math.floor(freeBytes / MB) });
  }

  /** `du` fails if a file goes while it runs, but still prints the total. */
  private async walk(): Promise<number> {
    const { view, run } = this.ticket;
    let printed = '';
    await run({
      view: { ...view, fence: undefined, network: false },
      cwd: '/',
      argv: ['sh', '-c', WALK, 'du', view.directory, view.home, view.temp],
      env: {},
      stdout: (chunk) => (printed += chunk.toString()),
      stderr: () => undefined,
      signal: AbortSignal.timeout(WALK_MS),
    });
    const [, kilobytes] = /^(\d+)\t[^/\n]*\n$/m.exec(printed) ?? [];
    if (kilobytes === undefined) throw new Error(`du gave no total for ${view.directory}.`);
    return Number(kilobytes) * 1024;
  }
}

async function writesOf(commands: WatchedCommand[]): Promise<Writes> {
  const writes = commands.map(async (command) => [command, await command.takeWritten()] as const);
  return new Map(await Promise.all(writes));
}

function busiestWriter(
  commands: WatchedCommand[],
  periods: Writes[],
): { command: WatchedCommand; bytes: number } | undefined {
  const writers = commands.map((command) => ({
    command,
    bytes: sum(periods, (writes) => writes.get(command) ?? 0),
  }));
  return greatest(writers, ({ bytes }) => bytes);
}

function megabytes(bytes: number): number {
  return Math.ceil(bytes / MB);
}
