import { ModelError, runTurn, type Model, type Tool, type TurnResult } from '#agent';
import type { HistoryEntry } from '#contracts';
import type { StoredEntry } from '#store';
import { compact, isCrowded, visible } from './compaction.js';

const INTERRUPTED =
  'The host was interrupted during this call, and its outcome is unknown. Check before repeating it.';

/** The epoch or claim that this Session was loaded under is gone. Somebody else may be writing. */
export class Revoked extends Error {}

export interface SessionTurn {
  instructions: string;
  tools: Tool[];
  /** Runs before each model call: the moment to add Inputs, or to throw and stop. */
  beforeStep: () => Promise<void>;
  signal: AbortSignal;
}

/** A model's conversation. Nothing is in it, or acted on, until it is stored. */
export class Session {
  constructor(
    readonly id: string,
    readonly model: Model,
    private readonly history: StoredEntry[],
    private readonly store: (entry: StoredEntry) => Promise<boolean>,
  ) {}

  /** Stores the entry with its Input's id, unless that Input is in the history already. */
  async addInput(inputId: string, entry: HistoryEntry): Promise<void> {
    if (!this.hasRead(inputId)) await this.append(entry, inputId);
  }

  hasRead(inputId: string): boolean {
    return this.history.some((stored) => stored.inputId === inputId);
  }

  async append(entry: HistoryEntry, inputId: string | null = null): Promise<string> {
    const stored = { number: this.history.length + 1, entry, inputId };
    if (!(await this.store(stored)))
      throw new Revoked(`${this.id} is no longer this process's to write.`);
    this.history.push(stored);
    return `${this.id} ${stored.number}`;
  }

  /** A call with no result is never run again: it may have had its effect. */
  async closeInterruptedCalls(): Promise<void> {
    const entries = this.history.map(({ entry }) => entry);
    const [reply, ...after] = entries.slice(entries.findLastIndex(({ role }) => role === 'model'));
    for (const part of reply?.role === 'model' ? reply.parts : []) {
      if (
        part.type !== 'call' ||
        after.some((entry) => entry.role === 'result' && entry.callId === part.id)
      )
        continue;
      await this.append({
        role: 'result',
        callId: part.id,
        tool: part.tool,
        text: INTERRUPTED,
        failed: true,
      });
    }
  }

  async turn({ instructions, tools, beforeStep, signal }: SessionTurn): Promise<TurnResult> {
    const context = async (): Promise<HistoryEntry[]> => {
      await beforeStep();
      if (isCrowded(this.history, this.model)) await this.compact(signal);
      return visible(this.history).map(({ entry }) => entry);
    };
    for (;;) {
      try {
        return await runTurn({
          model: this.model,
          instructions,
          tools,
          context,
          append: (entry) => this.append(entry),
          signal,
        });
      } catch (error) {
        // The provider's limit may be lower than the one that we were told.
        const tooLong = error instanceof ModelError && error.kind === 'overflow';
        if (
          !tooLong ||
          this.history.at(-1)?.entry.role === 'summary' ||
          !(await this.compact(signal))
        )
          throw error;
      }
    }
  }

  private async compact(signal: AbortSignal): Promise<boolean> {
    const summary = await compact(this.history, this.model, signal);
    if (summary) await this.append(summary);
    return summary !== null;
  }
}
