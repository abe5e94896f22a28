import type { EntryOf, Image } from '#contracts';
import type { Input, Ticket, Trigger } from '#domain';
import type { Source } from '#sources';
import { findCheckpoint, TABLES, triggersById, type Db } from '#store';
import { background } from '../session/background.js';
import { fence, hostNote, showTrigger } from '../session/fence.js';
import { prompt } from '../session/prompts.js';

const MOST_IMAGES = 8;

export interface Showing {
  db: Db;
  source: Source;
  ticket: Ticket;
  seesImages: boolean;
}

/** Words an Input for the model. */
export async function showInput(input: Input, showing: Showing): Promise<EntryOf<'input'>> {
  const { db, source, ticket } = showing;
  const triggers = await triggersById(db, input.triggerIds);
  const [first] = triggers;
  if (!first) return recoveryNote(showing);

  const thread = await db.findOneByOrFail(TABLES.thread, { id: first.threadId });
  const isMandate = input.kind === 'mandate';
  const note = input.wakes || isMandate ? undefined : 'did not wake you';
  const { images, leftOut } =
    input.trust === 'person' ? await imagesIn(triggers, showing) : { images: [], leftOut: [] };
  const parts = [
    ...(isMandate ? [await background(source, thread, 36_000)] : []),
    ...triggers.map((trigger) => showTrigger(trigger, thread, input.trust, note)),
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
  return { role: 'input', weight, text: parts.join('\n\n'), images };
}

async function recoveryNote({ db, ticket }: Showing): Promise<EntryOf<'input'>> {
  const checkpoint = await findCheckpoint(db, ticket.id);
  const age =
    checkpoint && Math.max(0, Math.round((Date.now() - checkpoint.createdAt.getTime()) / 1000));
  return hostNote(
    prompt('recovery', {
      checkpoint:
        age === null ? 'There is no checkpoint.' : `The last checkpoint is ${age} seconds old.`,
    }),
  );
}

async function imagesIn(
  triggers: Trigger[],
  { source, seesImages }: Showing,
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
