import type { ModelError } from '#agent';
import type { HistoryEntry, NumberedEntry } from '#contracts';
import { hostNote } from './fence.js';
import { modelNote } from './model-notes.js';
import { prompt } from './prompts.js';

// Only the provider can tell that an image is damaged, or that it no longer accepts reasoning which
// it signed. It would then refuse every later request too. So a note is stored in the history, and
// the refused content is left out wherever that history is read.

interface Refusable {
  /** Matches the provider's refusal. */
  about: RegExp;
  note: () => string;
  /** Returns the entry without such content, or null if it has none. */
  without: (entry: HistoryEntry) => HistoryEntry | null;
}

const REFUSABLE: Refusable[] = [
  {
    about: /image/i,
    note: () => prompt('notes/images'),
    without: (entry) =>
      entry.role === 'input' && entry.images.length > 0 ? { ...entry, images: [] } : null,
  },
  {
    about:
      /signature\W+in\W+thinking|thought.signature|encrypted.content|thinking\W.*cannot be modified/i,
    note: () => modelNote('reasoning'),
    // Clearing the model's name drops the reasoning, since another model's replies are sent without
    // it.
    without: (entry) => (entry.role === 'model' && entry.model ? { ...entry, model: '' } : null),
  },
];

/** Each of these notes keeps its effect after a summary has hidden it. */
export function refusalNotes(): string[] {
  return REFUSABLE.map(({ note }) => hostNote(note()).text);
}

/** Returns the note that removes the refused content, if any of that content is still shown. */
export function noteOnRefusal(error: ModelError, shown: HistoryEntry[]): HistoryEntry | null {
  const refused = REFUSABLE.find(
    ({ about, without }) => about.test(error.message) && shown.some(without),
  );
  return refused && error.kind === 'refused' ? hostNote(refused.note()) : null;
}

/** Removes the refused content from entries that are older than its note in `history`. */
export function withoutRefused(shown: NumberedEntry[], history: NumberedEntry[]): HistoryEntry[] {
  const refusals = REFUSABLE.map(({ note, without }) => {
    const { text } = hostNote(note());
    const noted = history.findLast(({ entry }) => entry.role === 'input' && entry.text === text);
    return { at: noted?.number ?? 0, without };
  });
  return shown.map(({ number, entry }) =>
    refusals.reduce((left, { at, without }) => (number < at && without(left)) || left, entry),
  );
}
