import { HISTORY_FORMAT, historyEntry, type ModelSettings, type NumberedEntry } from '#contracts';
import { rows, type Db } from './database.js';

export const executorSessionId = (ticketId: number): string => `worker-${ticketId}`;
export const routerSessionId = (threadId: string): string => `router-${threadId}`;

/**
 * A process may write to a Session only with its Ticket's current epoch, or with the claim that
 * holds the Session.
 */
export type Fence = { ticketId: number; epoch: number } | { claim: string };

export interface StoredEntry extends NumberedEntry {
  inputId: string | null;
}

/** Creates the Session with this model, unless it exists. */
export async function openSession(db: Db, id: string, model: ModelSettings): Promise<void> {
  await rows(db, `INSERT INTO sessions (id, model) VALUES ($1, $2) ON CONFLICT DO NOTHING`, [
    id,
    model,
  ]);
}

/**
 * Holds a Router Session for as long as the claim lasts, and creates it if necessary. Returns false
 * while another claim holds it.
 */
export async function takeSession(
  db: Db,
  id: string,
  claim: string,
  model: ModelSettings,
): Promise<boolean> {
  const taken = await rows(
    db,
    `INSERT INTO sessions AS s (id, holder, model) VALUES ($1, $2, $3)
     ON CONFLICT (id) DO UPDATE SET holder = $2
     WHERE NOT EXISTS (SELECT FROM effects WHERE claim = s.holder AND claim_expires_at > now())
     RETURNING id`,
    [id, claim, model],
  );
  return taken.length > 0;
}

export function readHistory(db: Db, sessionId: string): Promise<StoredEntry[]> {
  return entriesWhere(db, sessionId, 'true', []);
}

export interface RecentHistory {
  history: StoredEntry[];
  /** These are the ids of the Inputs that the last summary has replaced. */
  earlierInputs: Set<string>;
}

/**
 * Reads only what the last summary leaves in sight. Older host notes are read too if they hold one of
 * the texts in `standing`.
 */
export async function readRecentHistory(
  db: Db,
  sessionId: string,
  standing: string[],
): Promise<RecentHistory> {
  const latest = await entriesWhere(
    db,
    sessionId,
    `number >= (SELECT coalesce(max(number), 0) FROM history WHERE session_id = $1 AND role = 'summary')`,
    [],
  );
  const [summary] = latest;
  if (summary?.entry.role !== 'summary') return { history: latest, earlierInputs: new Set() };
  const { from, kept } = summary.entry;
  const history = await entriesWhere(
    db,
    sessionId,
    `number >= $2 OR number = ANY ($3) OR role = 'input' AND input_id IS NULL
       AND EXISTS (SELECT FROM unnest($4::text[]) note WHERE strpos(entry, note) > 0)`,
    [from, kept, standing.map((text) => JSON.stringify(text))],
  );
  const inputs = await rows<{ id: string }>(
    db,
    `SELECT input_id AS id FROM history WHERE session_id = $1 AND number < $2 AND input_id IS NOT NULL`,
    [sessionId, from],
  );
  return { history, earlierInputs: new Set(inputs.map(({ id }) => id)) };
}

async function entriesWhere(
  db: Db,
  sessionId: string,
  condition: string,
  parameters: unknown[],
): Promise<StoredEntry[]> {
  const stored = await rows<{
    number: number;
    format: number;
    entry: string;
    inputId: string | null;
  }>(
    db,
    `SELECT number, format, entry, input_id AS "inputId" FROM history
     WHERE session_id = $1 AND (${condition}) ORDER BY number`,
    [sessionId, ...parameters],
  );
  return stored.map(({ number, format, entry, inputId }) => {
    if (format > HISTORY_FORMAT)
      throw new Error(`Session ${sessionId} was written by a newer release.`);
    return { number, inputId, entry: historyEntry.parse(JSON.parse(entry)) };
  });
}

/**
 * Returns false if the fence no longer holds. One statement checks the fence, share-locks its row
 * and writes, so a revocation comes wholly before or after the write.
 */
export async function appendHistory(
  db: Db,
  sessionId: string,
  { number, entry, inputId }: StoredEntry,
  fence: Fence,
): Promise<boolean> {
  const [holder, proof] =
    'claim' in fence
      ? [`sessions WHERE id = $1 AND holder = $7`, [fence.claim, null]]
      : [`tickets WHERE id = $7 AND epoch = $8 AND slot = 'held'`, [fence.ticketId, fence.epoch]];
  const appended = await rows(
    db,
    `INSERT INTO history (session_id, number, format, role, entry, input_id, epoch)
     SELECT $1, $2, $3, $4, $5, $6, $8 FROM ${holder} FOR SHARE RETURNING number`,
    [sessionId, number, HISTORY_FORMAT, entry.role, JSON.stringify(entry), inputId, ...proof],
  );
  return appended.length > 0;
}
