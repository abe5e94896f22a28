import { schemaOf, type Model, type ToolDeclaration } from '#agent';
import type { HistoryEntry, NumberedEntry } from '#contracts';
import { allocateSpace } from '#domain';
import { abridgeBlock, abridgeEntries, BYTES_PER_TOKEN, type Pager } from './abridging.js';
import { blocksIn, sizeOf, textOf } from './blocks.js';
import { fence } from './fence.js';

// Keeps a request within the model's context. The stored history stays whole.

/** Instructions are prose, which takes fewer tokens than code does. */
const PROSE = 0.75;
/** The conversation gets at least this share of the context, however long the instructions are. */
const MIN_ROOM_SHARE = 0.12;
/** However large the context, outsiders cannot make every later call cost more than this. */
const MAX_CONTEXT_BYTES = 64_000;
const MAX_PAGE_BYTES = 48_000;
/** Providers limit a request's images in number and in bytes, whatever its tokens. */
const MAX_IMAGES = 20;
const MAX_IMAGE_BYTES = 18_000_000;

export interface ContextSpace {
  /**
   * This many bytes are left for the conversation, after the instructions, the tools and the reply.
   */
  room: number;
  pager: Pager;
}

type Limits = Pick<Model, 'contextTokens' | 'replyTokens'>;

export function contextSpace(
  model: Limits,
  instructions: string,
  tools: ToolDeclaration[],
): ContextSpace {
  const declared = tools.map(({ name, description, parameters }) => [
    name,
    description,
    schemaOf({ parameters }),
  ]);
  const taken = sizeOf(instructions + JSON.stringify(declared)) * PROSE;
  return {
    room: Math.max(
      requestBytes(model) - taken,
      model.contextTokens * BYTES_PER_TOKEN * MIN_ROOM_SHARE,
    ),
    pager: tools.some(({ name }) => name === 'source_read') ? 'source_read' : 'read',
  };
}

/** Says how much a tool returns at a time, so that its result reaches the model uncut. */
export function pageBytes({ contextTokens }: Pick<Model, 'contextTokens'>): number {
  return Math.min(MAX_PAGE_BYTES, Math.floor(contextTokens * 0.3));
}

/** Cuts the repository's files in the instructions, if they would take more than half of a request. */
export function fitInstructions(instructions: string, model: Limits): string {
  const max = requestBytes(model) / 2 / PROSE;
  if (sizeOf(instructions) <= max) return instructions;
  const blocks = blocksIn(instructions);
  const files = blocks.filter(({ tag }) => tag === 'instructions' || tag === 'file');
  const claims = files.map((file) => ({ size: sizeOf(textOf(file)), least: 0, rank: 0 }));
  const own = claims.reduce((left, { size }) => left - size, sizeOf(instructions));
  const shares = allocateSpace(claims, Math.max(max - own, max / 8));
  return blocks
    .map((block) => abridgeBlock(block, shares[files.indexOf(block)] ?? Infinity, 'read'))
    .join('\n\n');
}

/**
 * Inputs that arrived together get half of the room. How they are cut does not depend on later
 * entries, so it is the same at each step and the provider's cache still applies.
 */
export function fitInputs(shown: NumberedEntry[], { room, pager }: ContextSpace): NumberedEntry[] {
  const runs: NumberedEntry[][] = [];
  for (const one of shown) {
    const run = runs.at(-1);
    if (one.entry.role === 'input' && run?.[0]?.entry.role === 'input') run.push(one);
    else runs.push([one]);
  }
  return runs.flatMap((run) => {
    if (run[0]?.entry.role !== 'input') return run;
    const entries = abridgeEntries(
      run.map(({ entry }) => entry),
      { room: room / 2, forContext: MAX_CONTEXT_BYTES, pager },
    );
    return run.map((one, index) => ({ ...one, entry: entries[index] ?? one.entry }));
  });
}

/**
 * Returns what is sent to the model. It cuts further only if a summary has not made enough room.
 */
export function fitRequest(shown: HistoryEntry[], room: ContextSpace): HistoryEntry[] {
  const entries = abridgeEntries(withFewImages(shown), room);
  const isEmpty = (entry?: HistoryEntry): boolean => entry?.role === 'input' && entry.text === '';
  return entries.flatMap((entry, index) => {
    if (!isEmpty(entry)) return entry;
    // Two model replies may not be adjacent, and a request may not end with one.
    return entries[index - 1]?.role === 'model' ? { ...entry, text: '[…]' } : [];
  });
}

function requestBytes({ contextTokens, replyTokens }: Limits): number {
  return (contextTokens - Math.min(replyTokens, contextTokens / 2)) * BYTES_PER_TOKEN;
}

/** Keeps the newest images. */
function withFewImages(shown: HistoryEntry[]): HistoryEntry[] {
  let [count, bytes] = [0, 0];
  const thin = (entry: HistoryEntry): HistoryEntry => {
    if (entry.role !== 'input') return entry;
    const images = entry.images.filter(
      ({ base64 }) => ++count <= MAX_IMAGES && (bytes += base64.length) <= MAX_IMAGE_BYTES,
    );
    const lost = entry.images.length - images.length;
    const note = `Left out for lack of room (images: ${lost}).`;
    return lost ? { ...entry, images, text: `${entry.text}\n\n${fence('host', {}, note)}` } : entry;
  };
  return shown.toReversed().map(thin).reverse();
}
