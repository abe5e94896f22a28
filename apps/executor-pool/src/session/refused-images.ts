import { ModelError } from '#agent';
import type { HistoryEntry, NumberedEntry } from '#contracts';
import { hostNote } from './fence.js';
import { prompt } from './prompts.js';

// Only the provider can tell that an image is damaged or too large, and it would refuse every later
// request for it too. The note is stored, so the images stay out wherever the history is read.

/** The note that takes the images out, if the error is about them and any are still shown. */
export function noteOnImages(error: unknown, shown: HistoryEntry[]): HistoryEntry | null {
  const isAboutImages =
    error instanceof ModelError && error.kind === 'refused' && /image/i.test(error.message);
  const hasImages = shown.some((entry) => entry.role === 'input' && entry.images.length > 0);
  return isAboutImages && hasImages ? hostNote(prompt('notes/images')) : null;
}

/** Entries that are older than the newest such note in `history` lose their images. */
export function withoutRefusedImages(
  shown: NumberedEntry[],
  history: NumberedEntry[],
): HistoryEntry[] {
  const { text } = hostNote(prompt('notes/images'));
  const refusedAt =
    history.findLast(({ entry }) => entry.role === 'input' && entry.text === text)?.number ?? 0;
  return shown.map(({ number, entry }) =>
    entry.role === 'input' && number < refusedAt ? { ...entry, images: [] } : entry,
  );
}
