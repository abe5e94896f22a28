import type { Settings } from '#contracts';
import type { Waiter } from '#domain';
import { rows, type Db } from './database.js';
import { REQUESTER_ID } from './requesters.js';

const BY_WAIT = `"slotSince", id`;
const FOR_PERSON = `"slotPriority" = 'person' DESC`;

/**
 * The first release knows no reviews, plans, schedules or linked Tickets. Nor does it keep up the
 * record of the remote, which a Ticket has once it has run on a later release.
 */
const NEEDS_UPGRADE = `(kind <> 'change' OR remote IS NOT NULL
  OR mandate @> '{"planFirst": true}' OR mandate ?| '{schedule, linked, askedIn}')`;

/**
 * Returns the Tickets whose turn comes first in each pool, so that a long queue in one pool hides
 * none in another. It reads only Tickets that hold or await a slot.
 */
export function firstWaiters(
  db: Db,
  { repositories }: Settings['execution'],
  limit: number,
): Promise<Waiter[]> {
  const pools = repositories.toReversed().map(({ name, pool }) => [name.toLowerCase(), pool]);
  return rows(
    db,
    `WITH wanting AS (
       SELECT id, replica, slot, $1::jsonb ->> lower(repository) AS pool, ${REQUESTER_ID} AS requester,
              slot_priority AS "slotPriority", slot_since AS "slotSince", ${NEEDS_UPGRADE} AS "needsUpgrade",
              (count(*) FILTER (WHERE slot = 'held') OVER (PARTITION BY ${REQUESTER_ID}))::integer AS "requesterHolds"
       FROM tickets WHERE slot <> 'none'
     ), waiting AS (
       SELECT *, (SELECT served_at FROM slot_turns WHERE requester = w.requester) AS "requesterServedAt",
              "requesterHolds" + row_number() OVER (PARTITION BY pool, requester ORDER BY ${FOR_PERSON}, ${BY_WAIT}) AS share
       FROM wanting w WHERE slot = 'awaited'
     )
     SELECT id, replica, pool, "slotPriority", "slotSince", requester, "requesterHolds", "requesterServedAt", "needsUpgrade" FROM (
       SELECT *, row_number() OVER (
         PARTITION BY pool ORDER BY ${FOR_PERSON}, share, "requesterServedAt" NULLS FIRST, ${BY_WAIT}) AS place
       FROM waiting
     ) lines WHERE place <= $2`,
    [Object.fromEntries(pools), limit],
  );
}

/** Records that these requesters have had their turn. */
export async function noteServed(db: Db, requesters: string[]): Promise<void> {
  if (requesters.length === 0) return;
  await rows(
    db,
    `INSERT INTO slot_turns SELECT DISTINCT id, date_trunc('milliseconds', statement_timestamp()) FROM unnest($1::text[]) id
     ON CONFLICT (requester) DO UPDATE SET served_at = excluded.served_at`,
    [requesters],
  );
}
