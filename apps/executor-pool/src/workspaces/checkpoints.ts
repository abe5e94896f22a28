import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Ticket } from '#domain';
import { isStoreOutage, saveCheckpoint, type Db } from '#store';
import type { Checkout } from '#workspace';

const SNAPSHOT_MS = 60_000;
const OUTAGE_PAUSE_MS = 1000;

/** Stores one Executor's directory in Postgres, so that any replica can carry on from it. */
export class Checkpoints {
  private readonly oneAtATime = pLimit(1);
  private stored: string | null = null;

  constructor(
    private readonly db: Db,
    private readonly ticket: Ticket,
    private readonly checkout: Checkout,
  ) {}

  /** Stores nothing if nothing has changed. It waits out an outage until `patience` aborts. */
  take(patience: AbortSignal): Promise<void> {
    return this.oneAtATime(async () => {
      const { id: ticketId, epoch } = this.ticket;
      const taken = await this.checkout.snapshot(this.stored, AbortSignal.timeout(SNAPSHOT_MS));
      while (taken && this.stored !== taken.commit) {
        try {
          await saveCheckpoint(this.db, {
            ticketId,
            epoch,
            snapshot: taken.commit,
            bundle: taken.bundle,
          });
          this.stored = taken.commit;
        } catch (error) {
          if (!isStoreOutage(error)) throw error;
          await sleep(OUTAGE_PAUSE_MS, null, { signal: patience });
        }
      }
    });
  }
}
