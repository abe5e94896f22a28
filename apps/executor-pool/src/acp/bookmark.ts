import { readFile, writeFile } from 'node:fs/promises';
import { z } from 'zod';

const bookmark = z.object({
  /** Names the Ticket even if the database was started afresh. */
  request: z.string(),
  sessionId: z.string(),
  /** As it last had them. */
  instructions: z.string(),
  /** The number of the last history entry that it has had. */
  given: z.int(),
});

/** How far the agent's own session has got. It stays on the replica, as that session does. */
export type Bookmark = z.infer<typeof bookmark>;

export async function readBookmark(file: string, request: string): Promise<Bookmark | null> {
  const found = await readFile(file, 'utf8')
    .then((json) => bookmark.parse(JSON.parse(json)))
    .catch(() => null);
  return found?.request === request ? found : null;
}

export function writeBookmark(file: string, value: Bookmark): Promise<void> {
  return writeFile(file, JSON.stringify(value), { mode: 0o600 });
}
