import { EventEmitter } from 'node:events';
import pLimit from 'p-limit';
import type { EntryOf } from '#contracts';
import { unreadInputs } from '#store';
import type { Session } from '../session/session.js';
import { showInput, type Showing } from './show-input.js';

/**
 * Inputs that are ready for the next step. This is only a staging place: an Input counts as read
 * once it is in the history, and until then every collection finds it again.
 */
export class Inbox extends EventEmitter<{ collected: [] }> {
  private readonly pending = new Map<string, { entry: EntryOf<'input'>; wakes: boolean }>();
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly showing: Showing) {
    super();
  }

  get holdsWakingInput(): boolean {
    return [...this.pending.values()].some(({ wakes }) => wakes);
  }

  collect(): Promise<void> {
    return this.oneAtATime(async () => {
      for (const input of await unreadInputs(this.showing.db, this.showing.ticket.id)) {
        if (!this.pending.has(input.id))
          this.pending.set(input.id, {
            entry: await showInput(input, this.showing),
            wakes: input.wakes,
          });
      }
      this.emit('collected');
    });
  }

  emptyInto(session: Session): Promise<void> {
    return this.oneAtATime(async () => {
      for (const [id, { entry }] of this.pending) {
        await session.addInput(id, entry);
        this.pending.delete(id);
      }
    });
  }
}
