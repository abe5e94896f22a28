import { In, type EntitySchema, type ObjectLiteral } from 'typeorm';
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
  policyOf,
  putEffect,
  readSettings,
  readTicketState,
  row,
  TABLES,
  type CurrentSettings,
  type Db,
  type EffectGroup,
} from '#store';

/** What a transaction did that others must act on once it has committed. */
export interface Committed {
  /** What it changed, for the audit log. */
  subjects: Set<string>;
  /** What became of Triggers and Tickets, for the log. It holds none of their text. */
  news: [fields: object, message: string][];
  /** Groups whose head may now need a job. */
  groups: EffectGroup[];
  events: string[];
  deadlines: { ticketId: number; inMs: number }[];
  /** A slot was freed or asked for, or the capacity changed. */
  slotsChanged: boolean;
}

export type Rule = (state: TicketState, context: Context) => Answer<{ state: TicketState }>;

/** Leaves foreign keys free to point at the row, which a full update lock would block. */
export const LOCKED = { mode: 'for_no_key_update' } as const;

/** One transaction. Locks go event first, then Thread, then Tickets by id, then Effects. */
export class Transaction {
  readonly committed: Committed = {
    subjects: new Set(),
    news: [],
    groups: [],
    events: [],
    deadlines: [],
    slotsChanged: false,
  };
  private readonly locked = new Map<number, Ticket>();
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
      mostAutomaticWakeUps: settings.execution.automaticWakeUps,
    };
  }

  async nextId(sequence: 'eval_ids' | 'ticket_ids'): Promise<number> {
    return (await row<{ id: number }>(this.db, `SELECT nextval($1)::integer AS id`, [sequence])).id;
  }

  lockThread(id: string): Promise<Thread> {
    return this.db.findOneOrFail(TABLES.thread, { where: { id }, lock: LOCKED });
  }

  /** Locks a Thread that may be new. */
  async ensureThread(thread: Thread): Promise<Thread> {
    await this.db
      .createQueryBuilder()
      .insert()
      .into(TABLES.thread)
      .values(thread)
      .orIgnore()
      .execute();
    return this.lockThread(thread.id);
  }

  async lockTickets(ids: number[]): Promise<TicketState[]> {
    if (ids.length === 0) return [];
    const states: TicketState[] = [];
    for (const ticket of await this.db.find(TABLES.ticket, {
      where: { id: In(ids) },
      order: { id: 'ASC' },
      lock: LOCKED,
    })) {
      this.locked.set(ticket.id, ticket);
      states.push(await readTicketState(this.db, ticket));
    }
    return states;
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

  async apply(changes: readonly Change[]): Promise<void> {
    for (const change of changes) {
      if (change.type === 'effect') {
        await putEffect(this.db, change.effect);
        this.committed.groups.push(change.effect);
      } else if (change.type === 'cancel-effects') {
        await this.db.delete(TABLES.effect, { kind: In(change.kinds), group: change.group });
      } else if (change.type === 'unsubscribe') {
        await this.db.delete(TABLES.subscription, {
          ticketId: change.ticketId,
          threadId: change.threadId,
        });
      } else {
        await this.write(change);
      }
    }
  }

  private async write(change: RowChange): Promise<void> {
    const table = TABLES[change.type] as EntitySchema<ObjectLiteral>;
    const key = this.db.dataSource
      .getMetadata(table)
      .primaryColumns.map(({ propertyName }) => propertyName);
    await this.db.upsert(table, { ...change.row }, key);
    if ('id' in change.row) this.committed.subjects.add(`${change.type} ${change.row.id}`);
    if (change.type === 'trigger') this.noteTrigger(change.row);
    if (change.type === 'ticket') this.noteTicket(change.row);
  }

  private noteTrigger({ id: triggerId, threadId, disposition, ticketIds }: Trigger): void {
    this.committed.news.push([{ triggerId, threadId, disposition, ticketIds }, 'A Trigger moved']);
  }

  private noteTicket({ id, triggerId, stage, outcome, slot, slotPriority, wakeAt }: Ticket): void {
    const before = this.locked.get(id);
    if (stage !== before?.stage)
      this.committed.news.push([{ ticketId: id, triggerId, stage, outcome }, 'A Ticket moved']);
    if (slot !== 'held' && (slot !== before?.slot || slotPriority !== before.slotPriority))
      this.committed.slotsChanged = true;
    if (wakeAt)
      this.committed.deadlines.push({
        ticketId: id,
        inMs: Math.max(0, wakeAt.getTime() - this.now.getTime()),
      });
  }
}
