import type { z } from 'zod';
import type { Round } from '../contract/polling.js';

/** An entry can show up a little after later ones, so each round starts this far behind its cursor. */
const OVERLAP_MS = 60_000;

/** Gives at least the entries that changed at or after a time. */
export type Listing = (from: Date) => AsyncIterable<unknown>;

export interface List<Entry> {
  /** Of its cursor, and of its failures. */
  name: string;
  listing: Listing;
  schema: z.ZodType<Entry>;
  timeOf: (entry: Entry) => string;
  /** Gives false to be handed the entry again next round. */
  take: (entry: Entry, raw: unknown, from: Date) => Promise<boolean>;
}

/** Reads what is new in a list. Its cursor stops at the first entry that could not be taken. */
export async function follow<Entry>(round: Round, list: List<Entry>): Promise<void> {
  const { name, listing, schema, timeOf, take } = list;
  const cursor = Date.parse(round.cursors[name] ?? '') || 0;
  const from = new Date(Math.max(cursor - OVERLAP_MS, round.since.getTime()));
  let [reached, held] = [cursor, Infinity];
  for await (const raw of listing(from)) {
    const entry = wellFormed(round, schema, raw);
    const time = entry ? Date.parse(timeOf(entry)) : 0;
    if (!entry || time < from.getTime()) continue;
    if (await take(entry, raw, from)) reached = Math.max(reached, time);
    else held = Math.min(held, time);
  }
  if (reached > cursor) round.noteNews(new Date(reached));
  round.cursors[name] = new Date(Math.min(reached, held)).toISOString();
}

export function wellFormed<Entry>(
  round: Round,
  schema: z.ZodType<Entry>,
  raw: unknown,
): Entry | null {
  const parsed = schema.safeParse(raw);
  if (!parsed.success) round.skipMalformed(raw);
  return parsed.success ? parsed.data : null;
}
