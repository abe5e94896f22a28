import { EventEmitter, once } from 'node:events';
import pLimit from 'p-limit';
import type { EntryOf } from '#contracts';
import { unreadInputs } from '#store';
import { fence } from '../session/fence.js';
import type { Session } from '../session/session.js';
import type { Prepared } from '../workspaces/preparation.js';
import { showInput, type InputContext } from './show-input.js';

/**
 * Holds the Inputs that are ready for the next step. An Input counts as read only once it is in the
 * history. Until then, every `collect` finds it again.
 */
export class Inbox extends EventEmitter<{ collected: [] }> {
  private readonly pending = new Map<string, { entry: EntryOf<'input'>; wakes: boolean }>();
  private readonly oneAtATime = pLimit(1);
  private prepared: Pick<Prepared, 'orientation' | 'isNew'> | null = null;

  constructor(private readonly context: InputContext) {
    super();
  }

  get holdsWakingInput(): boolean {
    return [...this.pending.values()].some(({ wakes }) => wakes);
  }

  get entries(): EntryOf<'input'>[] {
    return [...this.pending.values()].map(({ entry }) => entry);
  }

  /**
   * The description of the directory is sent with the request, and again whenever the directory is
   * rebuilt.
   */
  setPrepared(prepared: Prepared): void {
    this.prepared = prepared;
  }

  /** Resolves when an Input arrives that should interrupt the model's wait for a job. */
  async untilWakingInput(signal: AbortSignal): Promise<void> {
    while (!this.holdsWakingInput) await once(this, 'collected', { signal });
  }

  collect(): Promise<void> {
    return this.oneAtATime(async () => {
      for (const input of await unreadInputs(this.context.db, this.context.ticket.id)) {
        if (!this.pending.has(input.id))
          this.pending.set(input.id, {
            entry: await showInput(input, this.context),
            wakes: input.wakes,
          });
      }
      this.emit('collected');
    });
  }

  emptyInto(session: Session): Promise<void> {
    return this.oneAtATime(async () => {
      for (const [id, { entry }] of this.pending) {
        await session.addInput(id, this.withOrientation(entry));
        this.pending.delete(id);
        this.prepared = null;
      }
    });
  }

  private withOrientation(entry: EntryOf<'input'>): EntryOf<'input'> {
    const { orientation, isNew } = this.prepared ?? {};
    return orientation && (isNew || entry.weight === 'mandate')
      ? { ...entry, text: `${entry.text}\n\n${fence('environment', {}, orientation)}` }
      : entry;
  }
}
