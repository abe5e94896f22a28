import type { EntryOf, Image } from '#contracts';
import type { Input, Ticket, Trigger } from '#domain';
import type { Platforms, Source } from '#sources';
import { findCheckpoint, TABLES, triggersById, type Db } from '#store';
import { background } from '../session/background.js';
import { fence, hostNote, showTrigger } from '../session/fence.js';
import { prompt } from '../session/prompts.js';

const MOST_IMAGES = 8;

export interface Showing {
  db: Db;
  platforms: Platforms;
  ticket: Ticket;
  seesImages: boolean;
}

/** Words an Input for the model. */
export async function showInput(input: Input, showing: Showing): Promise<EntryOf<'input'>> {
  const { db, platforms, ticket, seesImages } = showing;
  const triggers = await triggersById(db, input.triggerIds);
  const [first] = triggers;
  if (!first) return hostNote(await noteOf(input, showing));

  const thread = await db.findOneByOrFail(TABLES.thread, { id: first.threadId });
  const isMandate = input.kind === 'mandate';
  const note = input.wakes || isMandate ? undefined : 'did not wake you';
  const { images, leftOut } =
    input.trust === 'person'
      ? await imagesIn(triggers, platforms.source(thread.source), seesImages)
      : { images: [], leftOut: [] };
  const parts = [
    ...(isMandate ? [await background(platforms, thread, 36_000)] : []),
    ...triggers.map((trigger) => showTrigger(trigger, thread, input.trust, note)),
    ...(input.kind === 'status' ? [fence('host', {}, prompt('notes/status'))] : []),
    ...(leftOut.length > 0 ? [fence('host', {}, leftOut.join('\n'))] : []),
    ...(isMandate
      ? [
          fence(
            'host',
            {},
            `Your Mandate, from ${ticket.mandate.requester.name}:\n${ticket.mandate.scope}`,
          ),
        ]
      : []),
  ];
  const weight = isMandate ? 'mandate' : input.trust === 'person' ? 'request' : 'context';
  return { role: 'input', weight, text: parts.filter(Boolean).join('\n\n'), images };
}

async function noteOf({ kind }: Input, { db, ticket }: Showing): Promise<string> {
  if (kind === 'retry' || kind === 'subagent' || kind === 'status') return prompt(`notes/${kind}`);
  const checkpoint = await findCheckpoint(db, ticket.id);
  const age =
    checkpoint && Math.max(0, Math.round((Date.now() - checkpoint.createdAt.getTime()) / 1000));
  return prompt('notes/recovery', {
    checkpoint:
      age === null ? 'There is no checkpoint.' : `The last checkpoint is ${age} seconds old.`,
  });
}

async function imagesIn(
  triggers: Trigger[],
  source: Source,
  seesImages: boolean,
): Promise<{ images: Image[]; leftOut: string[] }> {
  const urls = triggers.flatMap(({ detail }) => detail.imageUrls ?? []);
  const loaded = await Promise.all(
    urls.map(async (url, index) =>
      !seesImages
        ? 'you cannot see images'
        : index >= MOST_IMAGES
          ? 'there are too many'
          : source.downloadImage(url),
    ),
  );
  return {
    images: loaded.filter((image) => typeof image !== 'string'),
    leftOut: loaded.flatMap((image, index) =>
      typeof image === 'string' ? [`The image ${String(urls[index])} was left out: ${image}.`] : [],
    ),
  };
}
