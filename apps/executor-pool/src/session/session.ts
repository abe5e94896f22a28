import {
  EarlyCall,
  ModelError,
  runTurn,
  type Model,
  type Tool,
  type ToolDeclaration,
  type TurnResult,
} from '#agent';
import type { HistoryEntry, NumberedEntry, Secrets, Usage } from '#contracts';
import type { StoredEntry } from '#store';
import { sizeOfAll } from './abridging.js';
import { compact, needsCompaction, visible } from './compaction.js';
import { hostNote } from './fence.js';
import {
  fitInputs,
  fitInstructions,
  fitRequest,
  contextSpace,
  type ContextSpace,
} from './fitting.js';
import { noteAfter } from './model-notes.js';
import { redactEntry } from './redaction.js';
import { noteOnRefusal, withoutRefused } from './refusals.js';

const INTERRUPTED =
  'The host was interrupted during this call, and its outcome is unknown. Check before repeating it.';

const CARRIED_OUT =
  'The host was interrupted during this call, but it was carried out. Do not repeat it.';

/** If the provider finds even this much too long, the conversation is not the cause. */
const MIN_ROOM_BYTES = 1000;

/** The epoch or claim that this Session was loaded under is gone. Somebody else may be writing. */
export class Revoked extends Error {}

export interface Meter {
  /** Runs before each step. It waits or throws when a budget has no room. */
  admit: (model: Model, signal: AbortSignal) => Promise<void>;
  record: (model: string, usage: Usage) => Promise<void>;
}

interface Parts {
  id: string;
  model: Model;
  meter: Meter;
  secrets: Secrets;
  /** This may leave out what a summary has replaced, so an entry's number is not its position. */
  history: StoredEntry[];
  earlierInputs?: Set<string>;
  store: (entry: StoredEntry) => Promise<boolean>;
}

export interface SessionTurn {
  instructions: string;
  tools: Tool[];
  /** Runs before each model call: the moment to add Inputs, or to throw and stop. */
  beforeStep: () => Promise<void>;
  earlyCall?: EarlyCall | null;
  signal: AbortSignal;
}

/** Every request of a turn begins with these. */
export interface Preamble {
  instructions: string;
  tools: ToolDeclaration[];
}

/**
 * A Session is a model's conversation. Each entry is redacted and stored before it is added or
 * acted on.
 */
export class Session {
  constructor(private readonly parts: Parts) {}

  get history(): readonly StoredEntry[] {
    return this.parts.history;
  }

  get lastNumber(): number {
    return this.parts.history.at(-1)?.number ?? 0;
  }

  get replies(): number {
    return this.parts.history.filter(({ entry }) => entry.role === 'model').length;
  }

  /** Stores the entry with its Input's id, unless that Input is in the history already. */
  async addInput(inputId: string, entry: HistoryEntry): Promise<void> {
    if (!this.hasRead(inputId)) await this.append(entry, inputId);
  }

  hasRead(inputId: string): boolean {
    const { history, earlierInputs } = this.parts;
    return history.some((stored) => stored.inputId === inputId) || !!earlierInputs?.has(inputId);
  }

  async append(entry: HistoryEntry, inputId: string | null = null): Promise<string> {
    const { id, model, meter, secrets, history, store } = this.parts;
    if ('usage' in entry) await meter.record(model.name, entry.usage);
    const stored = { number: this.lastNumber + 1, entry: redactEntry(entry, secrets), inputId };
    if (!(await store(stored))) throw new Revoked(`${id} is no longer this process's to write.`);
    history.push(stored);
    return `${id} ${stored.number}`;
  }

  /** A call with no result is never run again, since it may already have had its effect. */
  async closeInterruptedCalls(
    wasCarriedOut?: (callKey: string) => Promise<boolean>,
  ): Promise<void> {
    const { history } = this.parts;
    const at = history.findLast(({ entry }) => entry.role === 'model')?.number ?? Infinity;
    const [reply, ...after] = history
      .filter(({ number }) => number >= at)
      .map(({ entry }) => entry);
    for (const part of reply?.role === 'model' ? reply.parts : []) {
      if (
        part.type !== 'call' ||
        after.some((entry) => entry.role === 'result' && entry.callId === part.id)
      )
        continue;
      const done = await wasCarriedOut?.(`${this.parts.id} ${at} ${part.id}`);
      await this.append({
        role: 'result',
        callId: part.id,
        tool: part.tool,
        text: done ? CARRIED_OUT : INTERRUPTED,
        failed: !done,
      });
    }
  }

  async turn({ tools, beforeStep, earlyCall, signal, ...given }: SessionTurn): Promise<TurnResult> {
    const { id, model, meter, secrets } = this.parts;
    const instructions = fitInstructions(secrets.redact(given.instructions), model);
    const room = contextSpace(model, instructions, tools);
    const context = async (): Promise<HistoryEntry[]> => {
      await meter.admit(model, signal);
      await beforeStep();
      if (needsCompaction(this.abridged(room), model)) await this.compact(room, signal);
      return this.shown(room);
    };
    const turn = {
      model,
      instructions,
      tools,
      context,
      append: (entry: HistoryEntry) => this.append(entry),
      sessionId: id,
      earlyCall,
      signal,
    };
    for (;;) {
      try {
        return await runTurn(turn);
      } catch (error) {
        if (!(await this.recoverFrom(error, room, signal))) throw error;
      }
    }
  }

  /**
   * Sends the request that a turn would begin with once `inputs` were added, and stores nothing.
   * Returns null if the history would have to be summarised first.
   */
  async callEarly(
    { tools, ...given }: Preamble,
    inputs: HistoryEntry[],
    signal: AbortSignal,
  ): Promise<EarlyCall | null> {
    const { id: sessionId, model, secrets, history } = this.parts;
    const store = (): Promise<boolean> => Promise.resolve(true);
    const draft = new Session({ ...this.parts, history: [...history], store });
    for (const input of inputs) await draft.append(input);
    const instructions = fitInstructions(secrets.redact(given.instructions), model);
    const room = contextSpace(model, instructions, tools);
    if (needsCompaction(draft.abridged(room), model)) return null;
    const shown = draft.shown(room);
    return new EarlyCall({ model, instructions, tools, history: shown, sessionId, signal });
  }

  /** Returns the history, with the visible Inputs cut to size. */
  private abridged(room: ContextSpace): NumberedEntry[] {
    const { history } = this.parts;
    const cut = new Map(fitInputs(visible(history), room).map((one) => [one.number, one]));
    return history.map((one) => cut.get(one.number) ?? one);
  }

  private shown(room: ContextSpace): HistoryEntry[] {
    const { history } = this.parts;
    return fitRequest(withoutRefused(fitInputs(visible(history), room), history), room);
  }

  /**
   * Changes what the model is shown, if that can fix the error. Returns true if the call should be
   * retried.
   */
  private async recoverFrom(
    error: unknown,
    room: ContextSpace,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (!(error instanceof ModelError)) return false;
    const { model, meter } = this.parts;
    if (error.details.usage) await meter.record(model.name, error.details.usage);
    const note = noteOnRefusal(error, this.shown(room));
    if (note) return this.append(note).then(() => true);
    // The provider's limit may be lower than the one that we were told.
    const last = this.parts.history.at(-1)?.entry;
    const wasToldToBeBrief =
      last?.role === 'input' && last.text === hostNote(noteAfter(error)).text;
    const tooLong =
      error.kind === 'overflow' || (error.details.contextFull === true && wasToldToBeBrief);
    if (tooLong && last?.role !== 'summary' && (await this.compact(room, signal))) return true;
    if (error.kind !== 'overflow') return false;
    // Sizes are only estimates, and some texts take far more tokens than others.
    room.room = Math.min(room.room, sizeOfAll(this.shown(room))) / 2;
    return room.room >= MIN_ROOM_BYTES;
  }

  private async compact(room: ContextSpace, signal: AbortSignal): Promise<boolean> {
    const summary = await compact(this.abridged(room), this.parts.model, signal);
    if (summary) await this.append(summary);
    return summary !== null;
  }
}
