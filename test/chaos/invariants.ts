import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deliveries, endings } from './promises.ts';

// These must hold once the faults have stopped and the work has settled. Each check describes its
// violations in words. `sql` reads the product's database, and `records` say what the platforms
// saw.

export const INVARIANTS = [
  ['Every event is exactly one Trigger, settled or visibly parked', events],
  [
    'No Trigger opened two Tickets in one repository, and every Mandate rests on an admitted Trigger',
    mandates,
  ],
  ['Every message appears once and in order, or is visibly dropped or parked', messages],
  [
    'No Ticket has two pull requests for one piece of work, and outcomes agree with the forge',
    pullRequests,
  ],
  ['Nothing was written under a revoked epoch, and no remote commit was lost', commits],
  ['Every waking Input was read once and answered, or released', inputs],
  [
    'Held slots equal live Assignments, within capacity + 1, and nothing waits beside a free one',
    slots,
  ],
  ['No due Effect is left, and nothing that a pause holds was started during one', effects],
  ['No planted credential reached a sandbox, model request, log, commit or message', credentials],
  ['Everyone who was acknowledged, or addressed a Ticket, saw an ending or a question', endings],
  [
    'What people were told is delivered is in a pull request, and no removed commit is back',
    deliveries,
  ],
];

export function evidenceOf({ sql, platforms, secrets, directory }, modelRequests) {
  return { sql, records: platforms.map(({ record }) => record), secrets, directory, modelRequests };
}

/** Returns the violations of each invariant, in order. */
export async function checkInvariants(evidence) {
  const witnessed = await evidence.sql('SELECT invariant, what FROM witness.breaches');
  const found = [];
  for (const [index, [, check]] of INVARIANTS.entries()) {
    const seen = witnessed
      .filter(({ invariant }) => invariant === index + 1)
      .map(({ what }) => what);
    found.push([...seen, ...(await check(evidence))]);
  }
  return found;
}

const descriptions = async (rows) => (await rows).map(({ what }) => what);

function events({ sql, records }) {
  return descriptions(
    sql(
      `SELECT id || ' never became a Trigger' AS what FROM unnest($1::text[]) AS id WHERE id NOT IN (SELECT id FROM triggers)
       UNION ALL SELECT id || ' is a Trigger for nothing that happened' FROM triggers WHERE id <> ALL ($1) AND kind NOT IN ('review', 'conflict', 'ci')
       UNION ALL SELECT id || ' is still pending' FROM triggers WHERE disposition = 'pending'
       UNION ALL SELECT 'Event ' || id || ' is unsettled: ' || coalesce(last_error, name) FROM events WHERE settled_at IS NULL AND parked_at IS NULL`,
      records.flatMap((record) => record.triggers()),
    ),
  );
}

function mandates({ sql, records }) {
  return descriptions(
    sql(
      `SELECT request || ' is the Mandate of ' || count(i.id) || ' Tickets' || coalesce(' in ' || lower(t.repository), '') AS what
       FROM unnest($1::text[]) AS request LEFT JOIN inputs i ON i.kind = 'mandate' AND request = ANY (i.trigger_ids)
         LEFT JOIN tickets t ON t.id = i.ticket_id
       GROUP BY request, lower(t.repository) HAVING count(i.id) <> 1
       UNION ALL SELECT 'Ticket ' || t.id || ' rests on ' || g.id || ', which gave no authority'
       FROM tickets t JOIN triggers g ON g.id = t.trigger_id
       WHERE g.id <> ALL ($1) OR g.strength IS DISTINCT FROM t.mandate ->> 'strength'`,
      records.flatMap((record) => record.requests()),
    ),
  );
}

async function messages({ sql, records }) {
  const posts = records.flatMap((record) => record.posts());
  const stored = await sql(
    `SELECT id, thread_id, ticket_id, text, sent_at,
            dropped_at IS NOT NULL OR id IN (SELECT subject FROM parked WHERE kind = 'reply') AS excused
     FROM messages ORDER BY substring(id FROM '^ticket-\\d+\\.(\\d+)$')::integer, created_at`,
  );
  const violations = posts
    .filter(({ messageId }) => !stored.some(({ id }) => id === messageId))
    .map(({ threadId, text }) => `${threadId} has a message that was never stored: ${text}`);

  for (const group of Map.groupBy(stored, (one) => `${one.ticket_id} ${one.thread_id}`).values()) {
    const there = posts
      .filter(({ threadId }) => threadId === group[0].thread_id)
      .map(({ messageId }) => messageId);
    let place = -1;
    for (const { id, text, sent_at: sentAt, excused } of group) {
      const times = there.filter((posted) => posted === id).length;
      if (times > 1 || (times === 0 && !excused)) violations.push(`${id} appears ${times} times`);
      else if (times === 1 && there.indexOf(id) < place) violations.push(`${id} is out of order`);
      else if (times === 1 && !sentAt && !excused) violations.push(`${id} is not recorded as sent`);
      place = Math.max(place, there.indexOf(id));
      if (text.startsWith('Noted') && group.find((one) => one.text === text).id !== id)
        violations.push(`${id} repeats the answer "${text}"`);
    }
  }
  return violations;
}

async function pullRequests({ sql, records: [forge] }) {
  const opened = forge.pullRequests();
  const tickets = await sql(`SELECT id, short_name AS name, outcome FROM tickets`);
  const isOf = ({ name }, { branch }) => branch.endsWith(`/${name}`);
  const strays = opened
    .filter((pull) => !tickets.some((ticket) => isOf(ticket, pull)))
    .map(({ number }) => `#${number} belongs to no Ticket`);
  const disagreements = tickets.flatMap((ticket) => {
    const { id, outcome } = ticket;
    const own = opened.filter((pull) => isOf(ticket, pull));
    const twin = own.find((pull, at) =>
      own
        .slice(0, at)
        .some((earlier) => earlier.branch === pull.branch || !earlier.wasOverBy(pull)),
    );
    if (twin) return `Ticket ${id} opened #${twin.number} beside another pull request`;
    const last = own.toSorted((one, other) => one.endedAt - other.endedAt).at(-1);
    // A person or the model chooses these two outcomes, so they imply nothing about a pull request.
    if (outcome === 'stopped' || outcome === 'dropped') return [];
    return outcome === (last?.state ?? 'completed')
      ? []
      : `Ticket ${id} is ${outcome ?? 'open'}, and its pull request ${last?.state ?? 'missing'}`;
  });
  return [...strays, ...disagreements];
}

function commits({ records: [forge] }) {
  return forge.lostCommits().map((commit) => `The commit ${commit} is on no branch any more`);
}

function inputs({ sql }) {
  return descriptions(
    sql(
      `SELECT 'Input ' || i.id || ' has no model response after it' AS what FROM inputs i JOIN tickets t ON t.id = i.ticket_id
       WHERE i.wakes AND t.outcome IS DISTINCT FROM 'stopped' AND NOT EXISTS (
         SELECT FROM history h JOIN history later USING (session_id)
         WHERE h.session_id = 'worker-' || t.id AND h.input_id = i.id AND later.number > h.number AND later.role = 'model')
       UNION ALL SELECT said || ' is ' || count(*) || ' Inputs of Ticket ' || ticket_id
       FROM inputs, unnest(trigger_ids) AS said GROUP BY said, ticket_id HAVING count(*) > 1
       UNION ALL SELECT g.id || ' is no Input of Ticket ' || reached FROM triggers g, unnest(g.ticket_ids) AS reached
       WHERE g.disposition = 'delivered' AND NOT EXISTS (SELECT FROM inputs WHERE ticket_id = reached AND g.id = ANY (trigger_ids))
       UNION ALL SELECT trigger_id || ' was neither dealt with nor released by Ticket ' || ticket_id FROM ownerships WHERE state = 'open'`,
    ),
  );
}

function slots({ sql }) {
  return descriptions(
    sql(
      `SELECT 'The slot of Ticket ' || id || ' is still ' || slot AS what FROM tickets WHERE slot <> 'none'
       UNION ALL SELECT 'Ticket ' || t.id || ' has a live Assignment though it has ended'
       FROM tickets t JOIN assignments a ON a.ticket_id = t.id WHERE t.outcome IS NOT NULL AND a.ended_at IS NULL`,
    ),
  );
}

function effects({ sql }) {
  return descriptions(
    sql(
      `SELECT 'The ' || kind || ' Effect ' || key || ' is left' || coalesce(': ' || last_error, '') AS what FROM effects WHERE parked_at IS NULL`,
    ),
  );
}

/**
 * What the sandbox saw is in the commits, since the model's commands write their environment to a
 * file.
 */
function credentials({ secrets, records, modelRequests, directory }) {
  const places = [
    ['a model request', [...modelRequests].join('\n')],
    ['a commit or message', records.map((record) => record.everythingWritten()).join('\n')],
    ...globSync(['*.log', '*/work/*/.git/config', '*/work/*/notes/*/surroundings'], {
      cwd: directory,
    }).map((path) => [path, readFileSync(join(directory, path), 'utf8')]),
  ];
  return places
    .filter(([, text]) => secrets.some((secret) => text.includes(secret)))
    .map(([place]) => `A credential is in ${place}`);
}
