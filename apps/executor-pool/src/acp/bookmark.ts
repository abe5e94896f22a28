import { readFile, writeFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Ticket } from '#domain';

const bookmark = z.object({
  /** Names the Ticket even if the database was started afresh. */
  request: z.string(),
  epoch: z.int(),
  sessionId: z.string(),
  /** As it last had them. */
  instructions: z.string(),
  /** The number of the last history entry that it has had. */
  given: z.int(),
});

/** How far the agent's own session has got. It stays on the replica, as that session does. */
export type Bookmark = z.infer<typeof bookmark>;

/** Null if the Ticket has had a turn without this session since, which would then be behind. */
export async function readBookmark(
  file: string,
  { triggerId, epoch }: Ticket,
): Promise<Bookmark | null> {
  const found = await readFile(file, 'utf8')
    .then((json) => bookmark.parse(JSON.parse(json)))
    .catch(() => null);
  return found?.request === triggerId && found.epoch >= epoch - 1 ? found : null;
}

export function writeBookmark(file: string, value: Bookmark): Promise<void> {
  return writeFile(file, JSON.stringify(value), { mode: 0o600 });
}
