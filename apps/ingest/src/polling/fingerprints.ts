import { isDeepStrictEqual } from 'node:util';
import type { FingerprintState } from '#domain';
import type { Fingerprint } from '#platforms';

/** With more scopes than this, fingerprints are taken less often, so that their cost stays level. */
const SCOPES_AT_FULL_SPEED = 75;
/** A scope that gets webhooks is asked about in only one turn of this many. */
const TURNS_BESIDE_WEBHOOKS = 8;

export interface HeldScope {
  scope: string;
  getsWebhooks: boolean;
}

/** Keeps the latest fingerprints of the scopes of one Source that this replica holds. */
export class Fingerprints {
  private readonly known = new Map<string, { fingerprint: Fingerprint; isNew: boolean }>();
  private turn = 0;
  private turnBeganAt = performance.now();
  private reading: Promise<void> | null = null;

  constructor(private readonly warn: (error: unknown) => undefined) {}

  stateOf(scope: string): FingerprintState {
    const known = this.known.get(scope);
    return !known ? 'unknown' : known.isNew ? 'changed' : 'same';
  }

  /** Gives a round the scope's fingerprint, which then no longer counts as a change. */
  take(scope: string): Fingerprint | null {
    const known = this.known.get(scope);
    if (known) known.isNew = false;
    return known?.fingerprint ?? null;
  }

  /**
   * Reads new fingerprints in the background, twice in the usual interval. So a change is found and
   * read within that interval.
   */
  refreshIfDue(
    held: HeldScope[],
    usualSeconds: number,
    read: (scopes: string[]) => Promise<Map<string, Fingerprint>>,
  ): void {
    const kept = new Set(held.map(({ scope }) => scope));
    for (const scope of this.known.keys()) if (!kept.has(scope)) this.known.delete(scope);
    const turnMs = (usualSeconds / 2) * Math.max(1, held.length / SCOPES_AT_FULL_SPEED) * 1000;
    if (this.reading || held.length === 0 || performance.now() - this.turnBeganAt < turnMs) return;

    this.turnBeganAt = performance.now();
    const isForAll = this.turn++ % TURNS_BESIDE_WEBHOOKS === 0;
    const due = held.flatMap(({ scope, getsWebhooks }) => (isForAll || !getsWebhooks ? scope : []));
    if (due.length > 0) this.reading = this.refresh(due, read).finally(() => (this.reading = null));
  }

  async idle(): Promise<void> {
    await this.reading;
  }

  /** A scope whose fingerprint cannot be had goes without, and is then polled in full. */
  private async refresh(
    scopes: string[],
    read: (scopes: string[]) => Promise<Map<string, Fingerprint>>,
  ): Promise<void> {
    const found = await read(scopes).catch(this.warn);
    for (const scope of scopes) {
      const fingerprint = found?.get(scope);
      if (!fingerprint) this.known.delete(scope);
      else if (!isDeepStrictEqual(fingerprint, this.known.get(scope)?.fingerprint))
        this.known.set(scope, { fingerprint, isNew: true });
    }
  }
}
