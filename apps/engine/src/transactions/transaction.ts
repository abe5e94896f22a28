import { isDeepStrictEqual } from 'node:util';
import type { EntitySchema } from 'typeorm';
import { editsBetween, type Edit } from '#contracts';
import {
  changesOf,
  refuse,
  type Answer,
  type Change,
  type Context,
  type RowChange,
  type Thread,
  type Ticket,
  type TicketState,
  type Trigger,
} from '#domain';
import {
  cancelEffects,
  policyOf,
  put,
  putEffect,
  readSettings,
  readTicketState,
  row,
  select,
  TABLES,
  writeAudit,
  type CurrentSettings,
  type Db,
  type EffectGroup,
} from '#store';

/** Collects what must be acted on after a transaction commits. */
export interface Committed {
  /** Names the changed records, for the audit log. */
  subjects: Set<string>;
  /** The audit log keeps these if an operator made the change. */
  edits: Edit[];
  /** These log lines say what happened to Triggers and Tickets. They never include their text. */
  logs: [fields: object, message: string][];
  /** The first Effect in each of these groups may now need a job. */
  groups: EffectGroup[];
  events: string[];
  deadlines: { ticketId: number; inMs: number }[];
  /** A slot was freed or asked for, or the capacity changed. */
  slotsChanged: boolean;
}

type Sequence = 'eval_ids' | 'ticket_ids' | 'lesson_ids';

export type Rule = (state: TicketState, context: Context) => Answer<{ state: TicketState }>;

/**
 * This lock mode still lets foreign keys point at the row, which a full update lock would block.
 */
export const LOCKED = { mode: 'for_no_key_update' } as const;
const LOCKING = 'WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE';

/** Each table comes after those that it refers to. */
const WRITE_ORDER = Object.keys({
  thread: 0,
  eval: 0,
  trigger: 0,
  ticket: 0,
  assignment: 0,
  subscription: 0,
  ownership: 0,
  input: 0,
  report: 0,
  proof: 0,
  message: 0,
  review: 0,
  finding: 0,
  lesson: 0,
  requester: 0,
} satisfies Record<RowChange['type'], 0>) as RowChange['type'][];

/**
 * Wraps one database transaction. Take locks in this order: event, Thread, requesters, Tickets
 * by id, a repository's lessons, Effects. Statements that are started together are sent at once,
 * and run in that order.
 */
export class Transaction {
  readonly committed: Committed = {
    subjects: new Set(),
    edits: [],
    logs: [],
    groups: [],
    events: [],
    deadlines: [],
    slotsChanged: false,
  };
  private readonly locked = new Map<number, Ticket>();
  private readonly threads = new Map<string, Thread>();
  private current: Promise<CurrentSettings> | undefined;

  constructor(
    readonly db: Db,
    readonly now: Date,
  ) {}

  settings(): Promise<CurrentSettings> {
    return (this.current ??= readSettings(this.db));
  }

  async context(): Promise<Context> {
    const settings = await this.settings();
    return {
      now: this.now,
      policy: policyOf(settings),
      quietMs: settings.sources.reviewQuietSeconds * 1000,
      maxAutomaticWakeUps: settings.execution.automaticWakeUps,
      graceMs: settings.execution.graceSeconds * 1000,
      maxOpenTickets: settings.execution.perPerson.openTickets,
      remindAfterMs: settings.execution.perPerson.remindAfterSeconds * 1000,
    };
  }

  async nextId(sequence: Sequence): Promise<number> {
    return (await row<{ id: number }>(this.db, `SELECT nextval($1)::integer AS id`, [sequence])).id;
  }

  async nextIds(sequence: Sequence, count: number): Promise<number[]> {
    const ids = [];
    while (ids.length < count) ids.push(await this.nextId(sequence));
    return ids;
  }

  async lockThread(id: string): Promise<Thread> {
    const thread = (await this.lockThreads([id])).get(id);
    if (!thread) throw new Error(`There is no Thread ${id}.`);
    return thread;
  }

  /** Locks a Thread that may be new. */
  async ensureThread(thread: Thread): Promise<Thread> {
    return (await this.ensureThreads([thread])).get(thread.id) ?? thread;
  }

  async ensureThreads(threads: Thread[]): Promise<Map<string, Thread>> {
    const sorted = threads.toSorted((one, other) => (one.id < other.id ? -1 : 1));
    const [, locked] = await Promise.all([
      put(this.db, TABLES.thread, sorted, 'keep'),
      this.lockThreads(threads.map(({ id }) => id)),
    ]);
    return locked;
  }

  async lockTickets(ids: number[]): Promise<TicketState[]> {
    if (ids.length === 0) return [];
    const tickets = await select(this.db, TABLES.ticket, LOCKING, [ids]);
    for (const ticket of tickets) this.locked.set(ticket.id, ticket);
    return Promise.all(tickets.map((ticket) => readTicketState(this.db, ticket)));
  }

  async lockTicket(id: number): Promise<TicketState | null> {
    return (await this.lockTickets([id]))[0] ?? null;
  }

  /** Locks a Ticket, and stores what a rule makes of it unless the rule refuses. */
  async applyRule(ticketId: number, rule: Rule): Promise<Answer> {
    const state = await this.lockTicket(ticketId);
    const outcome = state
      ? rule(state, await this.context())
      : refuse(`There is no Ticket ${ticketId}.`);
    if (!outcome.ok) return outcome;
    await this.save(outcome.state);
    return { ok: true };
  }

  save(state: TicketState): Promise<void> {
    return this.apply(changesOf(state, this.now));
  }

  /**
   * Writes rows first, one table at a time, and then Effects. Rows before an unsubscribe are
   * written before it, since it may delete one of them.
   */
  async apply(changes: readonly Change[]): Promise<void> {
    const unwritten: RowChange[] = [];
    for (const change of changes) {
      if ('row' in change) unwritten.push(change);
      if (change.type !== 'unsubscribe') continue;
      await Promise.all(this.write(unwritten.splice(0)));
      const { ticketId, threadId } = change;
      await this.db.delete(TABLES.subscription, { ticketId, threadId });
    }
    await Promise.all([
      ...this.write(unwritten),
      ...changes.flatMap((one) => this.writeOther(one) ?? []),
    ]);
  }

  private writeOther(change: Change): Promise<unknown> | null {
    if (change.type === 'cancel-effects') return cancelEffects(this.db, change);
    if (change.type === 'audit')
      return writeAudit(this.db, change.actor, change.action, change.subjects);
    if (change.type !== 'effect') return null;
    this.committed.groups.push(change.effect);
    return putEffect(this.db, change.effect);
  }

  private async lockThreads(ids: string[]): Promise<Map<string, Thread>> {
    const threads = await select(this.db, TABLES.thread, LOCKING, [ids]);
    for (const thread of threads) this.threads.set(thread.id, thread);
    return new Map(threads.map((thread) => [thread.id, thread]));
  }

  private write(changes: RowChange[]): Promise<void>[] {
    const byType = Map.groupBy(
      changes.filter((change) => this.note(change)),
      ({ type }) => type,
    );
    return WRITE_ORDER.flatMap((type) => {
      const rows = byType.get(type)?.map(({ row }) => row);
      return rows ? put(this.db, TABLES[type] as EntitySchema<unknown>, rows, 'replace') : [];
    });
  }

  /**
   * Notes a change for the logs and the dispatcher. Returns false for an unchanged Thread, which
   * need not be written.
   */
  private note(change: RowChange): boolean {
    if ('id' in change.row) this.committed.subjects.add(`${change.type} ${change.row.id}`);
    if (change.type === 'trigger') this.noteTrigger(change.row);
    if (change.type === 'ticket') this.noteTicket(change.row);
    if (change.type !== 'thread') return true;
    const before = this.threads.get(change.row.id);
    this.threads.set(change.row.id, change.row);
    return !isDeepStrictEqual(before, change.row);
  }

  private noteTrigger({ id: triggerId, threadId, disposition, ticketIds }: Trigger): void {
    this.committed.logs.push([{ triggerId, threadId, disposition, ticketIds }, 'A Trigger moved']);
  }

  private noteTicket({ id, triggerId, stage, outcome, slot, slotPriority, wakeAt }: Ticket): void {
    const before = this.locked.get(id);
    this.committed.edits.push(
      ...editsBetween(`ticket ${id}`, before?.outcome ?? before?.stage, outcome ?? stage),
    );
    if (stage !== before?.stage)
      this.committed.logs.push([{ ticketId: id, triggerId, stage, outcome }, 'A Ticket moved']);
    if (slot !== 'held' && (slot !== before?.slot || slotPriority !== before.slotPriority))
      this.committed.slotsChanged = true;
    if (wakeAt)
      this.committed.deadlines.push({
        ticketId: id,
        inMs: Math.max(0, wakeAt.getTime() - this.now.getTime()),
      });
  }
}
