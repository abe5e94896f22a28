import { complete, ModelError, type Model } from '#agent';
import { abridge, type EntryOf, type HistoryEntry, type NumberedEntry } from '#contracts';
import { abridgeEntries, asText, BYTES_PER_TOKEN, sizeOfAll } from './abridging.js';
import { cutTo, sizeOf } from './blocks.js';
import { fence } from './fence.js';
import { prompt } from './prompts.js';

/**
 * These are shares of the model's context. The first triggers compaction, and the second is the
 * recent work that is kept word for word.
 */
const COMPACT_AT = 0.7;
const RECENT = 0.15;
/** A transcript shorter than this is not worth summarising. */
const MIN_TRANSCRIPT_LENGTH = 1000;

/**
 * Returns what the model is shown. The stored history stays whole, and a summary only hides part of
 * it.
 */
export function visible(history: NumberedEntry[]): NumberedEntry[] {
  const newest = history.findLast(({ entry }) => entry.role === 'summary');
  if (newest?.entry.role !== 'summary') return history;
  const { from, kept } = newest.entry;
  return [
    ...history.filter(({ number }) => kept.includes(number)),
    newest,
    ...history.filter(({ number, entry }) => number >= from && entry.role !== 'summary'),
  ];
}

/**
 * Uses the provider's token count for the last call, if there has been one since the last summary.
 */
export function needsCompaction(history: NumberedEntry[], model: Model): boolean {
  const last = history.findLast(({ entry }) => 'usage' in entry);
  const counted = last?.entry.role === 'model' && last.entry.usage.inputTokens > 0;
  const tokens =
    counted && 'usage' in last.entry
      ? last.entry.usage.inputTokens + tokensIn(history.slice(history.indexOf(last)))
      : tokensIn(visible(history));
  // The instructions alone can fill most of a small context, and then a summary at every step would
  // not help.
  const work = visible(history).filter(({ entry }) =>
    entry.role === 'input' ? entry.weight === 'context' : entry.role !== 'summary',
  );
  return tokens > model.contextTokens * COMPACT_AT && tokensIn(work) > model.contextTokens * RECENT;
}

/** Returns null if there is nothing to summarise. */
export async function compact(
  history: NumberedEntry[],
  model: Model,
  signal: AbortSignal,
): Promise<EntryOf<'summary'> | null> {
  const shown = visible(history);
  const capacity = Math.min(model.contextTokens, tokensIn(shown) / COMPACT_AT);
  const from = firstRecent(shown, capacity * RECENT);
  const older = shown.filter(({ number, entry }) => number < from || entry.role === 'summary');
  const lastDone =
    history.findLast(({ entry }, index) => isAcceptedReady(entry, history[index + 1]?.entry))
      ?.number ?? 0;
  const kept = older.filter(
    ({ number, entry }) =>
      entry.role === 'input' &&
      (entry.weight === 'mandate' || (entry.weight === 'request' && number > lastDone)),
  );
  if (older.every((one) => kept.includes(one) || one.entry.role === 'summary')) return null;

  const entries = older.map(({ entry }) => entry);
  const { text, usage } = await summarise(entries, capacity * 1.5, { model, signal });
  return {
    role: 'summary',
    text: fence('summary', {}, text),
    from,
    kept: kept.map(({ number }) => number),
    usage,
  };
}

/**
 * Only the provider can count its tokens, so the transcript is halved each time that it is refused
 * as too long.
 */
async function summarise(
  entries: HistoryEntry[],
  room: number,
  using: { model: Model; signal: AbortSignal },
): ReturnType<typeof complete> {
  // Each step becomes plain text, which can be cut like any other. An earlier summary covers many
  // steps, so it gets the Mandate's priority.
  const texts = entries.map((entry): HistoryEntry => {
    if (entry.role === 'input') return { ...entry, images: [] };
    return entry.role === 'summary'
      ? { role: 'input', weight: 'mandate', text: entry.text, images: [] }
      : { role: 'input', weight: 'context', text: abridge(asText(entry), 4000), images: [] };
  });
  const fitted = abridgeEntries(texts, { room, pager: 'source_read' });
  const text = cutTo(fitted.map(asText).filter(Boolean).join('\n\n'), room);
  try {
    return await complete({ ...using, instructions: prompt('compaction'), text });
  } catch (error) {
    const isTooLong = error instanceof ModelError && error.kind === 'overflow';
    if (!isTooLong || sizeOf(text) < MIN_TRANSCRIPT_LENGTH) throw error;
    return summarise(entries, sizeOf(text) / 2, using);
  }
}

/** The cut is always at a model reply, so no result loses its call and no Input goes unseen. */
function firstRecent(shown: NumberedEntry[], mostTokens: number): number {
  let tokens = 0;
  let first = 0;
  for (const one of shown.toReversed()) {
    tokens += tokensIn([one]);
    if (tokens > mostTokens && first > 0) break;
    if (one.entry.role === 'model') first = one.number;
  }
  return first;
}

/** A request is open until the Executor has next reported its work ready. */
function isAcceptedReady(entry: HistoryEntry, next: HistoryEntry | undefined): boolean {
  const ready =
    entry.role === 'model' &&
    entry.parts.some(
      (part) => part.type === 'call' && part.tool === 'report' && part.arguments.status === 'ready',
    );
  return ready && next?.role === 'result' && next.tool === 'report' && !next.failed;
}

function tokensIn(entries: NumberedEntry[]): number {
  return sizeOfAll(entries.map(({ entry }) => entry)) / BYTES_PER_TOKEN;
}
