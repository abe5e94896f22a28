import { EntitySchema, type ColumnType, type EntitySchemaColumnOptions } from 'typeorm';
import type { Effect, Rows, RetryState } from '#domain';

/**
 * Holds what a platform sent, exactly as it arrived. Ingest inserts it, and the engine settles it.
 */
export interface StoredEvent extends RetryState {
  id: string;
  source: string;
  delivery: string;
  name: string;
  body: Buffer;
  /** An open Ticket follows its Thread, so it goes ahead of any backlog. */
  urgent: boolean;
  receivedAt: Date;
  settledAt: Date | null;
}

/** This is a row of the view over parked events and Effects. */
export interface Parked {
  id: string;
  kind: string;
  subject: string;
  error: string;
  parkedAt: Date;
}

const TIME = 'timestamptz';
type Column = ColumnType | 'text[]' | 'integer[]';

/** Maps a table to a plain type. Constraints and indexes live in the migrations alone. */
function table<Row>(
  name: string,
  key: (keyof Row)[],
  columns: Record<keyof Row, Column>,
): EntitySchema<Row> {
  const options = Object.entries<Column>(columns).map(
    ([property, type]): [string, EntitySchemaColumnOptions] => [
      property,
      {
        name: property.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
        type: String(type).replace('[]', '') as ColumnType,
        array: String(type).endsWith('[]'),
        primary: key.includes(property as keyof Row),
      },
    ],
  );
  return new EntitySchema<Row>({
    name,
    tableName: name,
    columns: Object.fromEntries(options) as EntitySchema<Row>['options']['columns'],
  });
}

const TRIES = {
  failures: 'integer',
  faults: 'integer',
  lastError: 'text',
  dueAt: TIME,
  parkedAt: TIME,
} as const;

export const TABLES = {
  event: table<StoredEvent>('events', ['id'], {
    id: 'bigint',
    source: 'text',
    delivery: 'text',
    name: 'text',
    body: 'bytea',
    urgent: 'boolean',
    receivedAt: TIME,
    settledAt: TIME,
    ...TRIES,
  }),
  effect: table<Effect>('effects', ['id'], {
    id: 'bigint',
    kind: 'text',
    key: 'text',
    group: 'text',
    replica: 'text',
    payload: 'jsonb',
    requester: 'text',
    turn: 'integer',
    generation: 'integer',
    runs: 'integer',
    claim: 'uuid',
    claimExpiresAt: TIME,
    createdAt: TIME,
    ...TRIES,
  }),
  parked: table<Parked>('parked', ['id'], {
    id: 'text',
    kind: 'text',
    subject: 'text',
    error: 'text',
    parkedAt: TIME,
  }),
  thread: table<Rows['thread']>('threads', ['id'], {
    id: 'text',
    source: 'text',
    repository: 'text',
    number: 'integer',
    kind: 'text',
    title: 'text',
    url: 'text',
    pullRequest: 'jsonb',
  }),
  trigger: table<Rows['trigger']>('triggers', ['id'], {
    id: 'text',
    threadId: 'text',
    scope: 'text',
    kind: 'text',
    sender: 'jsonb',
    listed: 'boolean',
    text: 'text',
    url: 'text',
    addressed: 'boolean',
    mentionsOthers: 'boolean',
    replyTo: 'text',
    detail: 'jsonb',
    occurredAt: TIME,
    disposition: 'text',
    reason: 'text',
    reasonCodes: 'jsonb',
    strength: 'text',
    admission: 'text',
    admissionCodes: 'jsonb',
    awaitsEval: 'boolean',
    evalId: 'integer',
    decision: 'text',
    ticketIds: 'integer[]',
    ownerIds: 'integer[]',
    handedBackBy: 'integer[]',
    receivedAt: TIME,
  }),
  eval: table<Rows['eval']>('evals', ['id'], {
    id: 'integer',
    threadId: 'text',
    triggerIds: 'text[]',
    strength: 'text',
    decisions: 'jsonb',
    policyVersion: 'integer',
    timeouts: 'integer',
    outcome: 'text',
    startedAt: TIME,
    endedAt: TIME,
  }),
  ticket: table<Rows['ticket']>('tickets', ['id'], {
    id: 'integer',
    kind: 'text',
    title: 'text',
    shortName: 'text',
    repository: 'text',
    branch: 'text',
    branchSince: 'integer',
    pushed: 'text[]',
    pushedInEpoch: 'integer',
    remote: 'jsonb',
    scratch: 'text[]',
    untrusted: 'boolean',
    unfollowed: 'text[]',
    openedHosts: 'text[]',
    plan: 'jsonb',
    check: 'text',
    proofCount: 'integer',
    description: 'jsonb',
    secondLookOn: 'text',
    language: 'text',
    triggerId: 'text',
    threadId: 'text',
    replyTo: 'text',
    mandate: 'jsonb',
    slot: 'text',
    slotPriority: 'text',
    slotSince: TIME,
    replica: 'text',
    lease: 'uuid',
    epoch: 'integer',
    inputsAtGrant: 'integer',
    recoveries: 'integer',
    allowances: 'integer',
    overBudget: 'boolean',
    automaticWakeUps: 'integer',
    askedForPerson: 'boolean',
    resumed: 'jsonb',
    inputCount: 'integer',
    reportCount: 'integer',
    messageCount: 'integer',
    report: 'jsonb',
    question: 'jsonb',
    announced: 'text',
    debts: 'jsonb',
    withdrawn: 'boolean',
    grace: 'jsonb',
    deliveryFailed: 'boolean',
    wakeAt: TIME,
    stage: 'text',
    outcome: 'text',
    createdAt: TIME,
    updatedAt: TIME,
    endedAt: TIME,
  }),
  assignment: table<Rows['assignment']>('assignments', ['ticketId', 'number'], {
    ticketId: 'integer',
    number: 'integer',
    cause: 'text',
    model: 'text',
    createdAt: TIME,
    startedAt: TIME,
    endedAt: TIME,
    endReason: 'text',
  }),
  subscription: table<Rows['subscription']>('subscriptions', ['ticketId', 'threadId'], {
    ticketId: 'integer',
    threadId: 'text',
    contextOnly: 'boolean',
    tie: 'text',
    spent: 'boolean',
    ciSeen: 'text',
    rerunHead: 'text',
    createdAt: TIME,
  }),
  ownership: table<Rows['ownership']>('ownerships', ['triggerId', 'ticketId'], {
    triggerId: 'text',
    ticketId: 'integer',
    threadId: 'text',
    shared: 'boolean',
    state: 'text',
  }),
  input: table<Rows['input']>('inputs', ['id'], {
    id: 'text',
    ticketId: 'integer',
    number: 'integer',
    kind: 'text',
    triggerIds: 'text[]',
    text: 'text',
    trust: 'text',
    wakes: 'boolean',
    gathering: 'jsonb',
    createdAt: TIME,
  }),
  report: table<Rows['report']>('reports', ['ticketId', 'number'], {
    ticketId: 'integer',
    number: 'integer',
    assignment: 'integer',
    author: 'text',
    status: 'text',
    summary: 'text',
    question: 'jsonb',
    createdAt: TIME,
  }),
  proof: table<Rows['proof']>('proofs', ['ticketId', 'number'], {
    ticketId: 'integer',
    number: 'integer',
    head: 'text',
    base: 'text',
    testFiles: 'text[]',
    tools: 'text[]',
    checks: 'jsonb',
    createdAt: TIME,
  }),
  message: table<Rows['message']>('messages', ['id'], {
    id: 'text',
    ticketId: 'integer',
    kind: 'text',
    threadId: 'text',
    replyTo: 'text',
    text: 'text',
    choices: 'text[]',
    review: 'jsonb',
    createdAt: TIME,
    sentAt: TIME,
    url: 'text',
    droppedAt: TIME,
    dropReason: 'text',
    dropCodes: 'jsonb',
  }),
  review: table<Rows['review']>('reviews', ['id'], {
    id: 'text',
    ticketId: 'integer',
    threadId: 'text',
    commit: 'text',
    read: 'jsonb',
    unread: 'text[]',
    createdAt: TIME,
  }),
  finding: table<Rows['finding']>('findings', ['id'], {
    id: 'text',
    reviewId: 'text',
    number: 'integer',
    path: 'text',
    startLine: 'integer',
    line: 'integer',
    severity: 'text',
    title: 'text',
    body: 'text',
    suggestion: 'text',
    code: 'text',
    surroundings: 'text',
    inline: 'boolean',
    state: 'text',
    verdict: 'text',
  }),
  lesson: table<Rows['lesson']>('lessons', ['id'], {
    id: 'integer',
    repository: 'text',
    text: 'text',
    triggerId: 'text',
    teacher: 'text',
    sourceUrl: 'text',
    language: 'text',
    owesReply: 'boolean',
    state: 'text',
    branch: 'text',
    pullRequestUrl: 'text',
    createdAt: TIME,
  }),
  requester: table<Rows['requester']>('requesters', ['id'], { id: 'text', refusedAt: TIME }),
};
