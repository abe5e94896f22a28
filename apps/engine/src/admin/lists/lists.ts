import {
  rowId,
  type AuditQuery,
  type EvalsQuery,
  type ListQuery,
  type MessagesQuery,
  type TicketsQuery,
  type TriggersQuery,
} from '#contracts';
import { STAGE_LABELS } from '#domain';
import { Listing, type Listed } from './listing.js';
import { anyOf, type Match } from './match.js';
import { referenceIn, type Reference } from './reference.js';

// What each list's filters mean. The Overview counts through these too, so the two cannot disagree.

const TRIGGERS: Listed = {
  table: 'triggers',
  time: 'received_at',
  id: 'text',
  kind: 'disposition',
};
const THREADS: Listed = { table: 'threads', time: 'first_seen_at', id: 'text', kind: `'thread'` };
const TICKETS: Listed = {
  table: 'tickets',
  time: 'created_at',
  id: 'integer',
  kind: 'coalesce(stage, outcome)',
};
const EVALS: Listed = {
  table: 'evals',
  time: 'started_at',
  id: 'integer',
  kind: 'eval_result(outcome, decisions)',
};
const MESSAGES: Listed = {
  table: 'messages',
  time: 'created_at',
  id: 'text',
  kind: 'message_state(sent_at, dropped_at)',
};

const STATES = {
  open: Object.keys(STAGE_LABELS),
  ended: ['completed', 'dropped', 'stopped', 'merged', 'closed'],
  'needs-person': ['undelivered', 'answer', 'review', 'blocked', 'failed'],
};

export function triggerList(query: TriggersQuery): Listing {
  return new Listing(TRIGGERS, query)
    .ofKind(query.disposition)
    .having('thread_id', query.threadId)
    .searching(matchingTriggers);
}

export function threadList(query: ListQuery): Listing {
  return new Listing(THREADS, query).searching((q, list) => {
    const reference = referenceIn(q);
    if (reference) return [referredThread(reference, list)];
    if (isLink(q)) return [`url = ${list.bind(q)}`];
    return [list.contains('title', q), ...(mayBeId(q) ? [`id = ${list.bind(q)}`] : [])];
  });
}

export function ticketList(query: TicketsQuery): Listing {
  return new Listing(TICKETS, query)
    .ofKind(query.state && STATES[query.state])
    .ofKind(query.stage)
    .ofKind(query.outcome)
    .having('slot', query.slot)
    .searching((q, list) => {
      const reference = referenceIn(q);
      if (reference)
        return [
          `id IN (SELECT ticket_id FROM subscriptions WHERE thread_id IN (SELECT id FROM threads WHERE ${referredThread(reference, list)}))`,
        ];
      if (!mayBeId(q)) return [list.contains('title', q)];
      return [
        list.contains('title', q),
        `short_name = ${list.bind(q.toLowerCase())}`,
        `id = ${list.bind(rowId.safeParse(q).data ?? 0)}`,
      ];
    });
}

export function evalList(query: EvalsQuery): Listing {
  return new Listing(EVALS, query).ofKind(query.result).searching((q, list) => {
    const match = anyOf(matchingTriggers(q, list));
    const judging = (condition: string): string =>
      `id = ANY (ARRAY(SELECT eval_id FROM triggers WHERE eval_id IS NOT NULL AND ${condition}))`;
    if (typeof match === 'string') return [judging(match)];
    // The OFFSET keeps this a look-up for each Eval, rather than a join with every Trigger.
    const scanned = `evals.id IN (SELECT eval_id FROM triggers WHERE id = ANY (evals.trigger_ids) AND ${match.scanned} OFFSET 0)`;
    return [{ indexed: judging(match.indexed), scanned }];
  });
}

export function messageList(query: MessagesQuery): Listing {
  return new Listing(MESSAGES, query)
    .ofKind(query.state)
    .having('ticket_id', query.ticketId)
    .having('thread_id', query.threadId)
    .searching((q, list) => [list.contains('text', q)]);
}

export function parkedList(query: ListQuery): Listing {
  return new Listing({ table: 'parked', time: 'parked_at', id: 'text' }, query).scanning(
    'error',
    'subject',
  );
}

export function auditList(query: AuditQuery): Listing {
  const list = new Listing({ table: 'audit', time: 'created_at', id: 'bigint' }, query);
  return (
    query.actors === 'all'
      ? list.where('true', { counting: 'some' })
      : list.where(`actor IN ('admin', 'command line') OR actor LIKE 'token:%'`)
  ).scanning('actor', 'action', `array_to_string(subjects, ' ')`);
}

/** By link, by our id, by the platform's id (the end of ours), or by text. */
function matchingTriggers(q: string, list: Listing): Match[] {
  const reference = referenceIn(q);
  if (reference) {
    const inThread = `thread_id IN (SELECT id FROM threads WHERE ${referredThread(reference, list)})`;
    // An edit's or a deletion's id goes on after the comment's.
    const { post } = reference;
    return [
      post ? `${inThread} AND ${list.bind(post)} = ANY (string_to_array(id, ':'))` : inThread,
    ];
  }
  if (isLink(q)) return [`url = ${list.bind(q)}`];
  const byText = list.contains('text', q, TRIGGERS);
  return mayBeId(q)
    ? [byText, `id = ${list.bind(q)}`, `split_part(id, ':', -1) = ${list.bind(q)}`]
    : [byText];
}

function referredThread({ repository, number }: Reference, list: Listing): string {
  const numbered = `number = ${list.bind(number)}`;
  return repository
    ? `${numbered} AND lower(repository) = lower(${list.bind(repository)})`
    : numbered;
}

/** A plain word is not looked for as an id: beside an OR, Postgres works the text's keys out again for each row. */
function mayBeId(q: string): boolean {
  return /^[!-~]+$/.test(q) && /[\d_:]/.test(q);
}

function isLink(q: string): boolean {
  return /^https?:\/\/\S+$/.test(q);
}
