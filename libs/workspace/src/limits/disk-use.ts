import { MB } from './limits.js';
import { disksOf, marginBytes, type Disk } from './space.js';

/** Until the folders have been measured, they are taken to have this share of the limit left. */
const ASSUMED_ROOM = 1 / 16;
/** This share of a disk's margin is kept for the host's own work, and for Postgres if it is there. */
const RESERVE_SHARE = 1 / 4;

/** A pause between measurements is at least `ms`, and `times` as long as the last one took. */
const PAUSES = {
  nearLimit: { ms: 500, times: 10 },
  // Somebody else may free as much as the Ticket writes, which hides its growth.
  routine: { ms: 10_000, times: 100 },
};

export interface Measurement {
  bytes: number;
  /** The folders are over the limit and have grown by this many bytes. Otherwise it is 0. */
  grewBy: number;
}

/**
 * Tracks the size of one Ticket's folders. Walking them is slow, but they cannot grow by more than
 * their disk's free space shrinks, and that costs nothing to read. So they are walked only when they
 * could have passed the limit.
 */
export class DiskUse {
  /** This is a disk that is down to its reserve, as of the last sample. */
  exhausted: { freeBytes: number; reserveBytes: number; lostBytes: number } | null = null;
  private disks: Disk[] = [];
  private bytes: number | null = null;
  /** Folders that are over the limit may stay this large, so that a command can clean them up. */
  private tolerated: number | null = null;
  /** The disks have lost this much free space since the last measurement. */
  private growth = 0;
  private measuredAt = performance.now();
  private tookMs = 0;

  constructor(private readonly folders: string[]) {}

  sample(): void {
    const earlier = this.disks;
    this.disks = disksOf(this.folders);
    this.exhausted = null;
    for (const disk of this.disks) {
      const { device, freeBytes } = disk;
      const before = earlier.find((one) => one.device === device)?.freeBytes ?? freeBytes;
      this.growth += Math.max(0, before - freeBytes);
      const reserveBytes = marginBytes(disk) * RESERVE_SHARE;
      if (freeBytes < reserveBytes)
        this.exhausted = { freeBytes, reserveBytes, lostBytes: before - freeBytes };
    }
  }

  isOver(limit: number): boolean {
    return (this.bytes ?? 0) > limit;
  }

  mayHavePassed(limit: number): boolean {
    if (this.bytes === null) return this.growth > limit * ASSUMED_ROOM;
    return this.bytes + this.growth > allowance(this.tolerated ?? 0, limit);
  }

  isDue(limit: number): boolean {
    if (this.bytes === null && this.tookMs === 0 && this.mayHavePassed(limit)) return true;
    const { ms, times } = this.mayHavePassed(limit) ? PAUSES.nearLimit : PAUSES.routine;
    return (
      this.growth > 0 && performance.now() - this.measuredAt > Math.max(ms, times * this.tookMs)
    );
  }

  async measure(limit: number, walk: () => Promise<number>): Promise<Measurement> {
    const { growth } = this;
    const started = performance.now();
    const bytes = await walk().finally(() => {
      this.measuredAt = performance.now();
      this.tookMs = this.measuredAt - started;
    });
    // The walk may have counted what was written while it ran, which was not there before.
    this.sample();
    const before = this.tolerated ?? Math.max(0, bytes - this.growth);
    const hasGrown = bytes > allowance(before, limit);
    this.growth -= growth;
    this.bytes = bytes;
    this.tolerated = hasGrown || bytes <= limit ? bytes : Math.min(before, bytes);
    return { bytes, grewBy: hasGrown ? bytes - before : 0 };
  }
}

/** Folders that are over the limit may grow a little, since even a clean-up writes a commit or a log. */
function allowance(before: number, limit: number): number {
  return before > limit ? before + Math.max(MB, limit / 100) : limit;
}
