import { z } from 'zod';
import { text, type Page, type TimedQuery } from '#contracts';
import { isTalliedSince, row, rows, tally, type Db, type Tallied } from '#store';
import { wrongFields } from '../refusals.js';

/** A search counts no further, since a common word is in a fixed share of all history. */
const MOST_COUNTED = 1000;
/** How many of the newest rows are searched for what no index can find, such as one letter. */
const MOST_SCANNED = 10_000;

const WIDE = /[\u2e80-\u{10ffff}]/u;
const TRIGRAM = /[\p{L}\p{N}]{3}/u;

const IDS = {
  text,
  integer: z.string().regex(/^\d{1,9}$/),
  bigint: z.string().regex(/^\d{1,18}$/),
};

interface Row {
  id: string | number;
}

/** Gives the rows with these ids, in any order. */
type Load<Item> = (ids: string[]) => Promise<Item[]>;

export interface Listed {
  table: string;
  /** Newest first by this column, then by id. */
  time: string;
  id: keyof typeof IDS;
  /** For a tallied table: the expression that its migration tallies and indexes it by. */
  kind?: string;
}

/** One page of a list. It pages by position, so rows that arrive meanwhile shift nothing. */
export class Listing {
  private readonly conditions: string[] = ['true'];
  private readonly parameters: unknown[] = [];
  private kinds: readonly string[] | undefined;
  private counting: 'tallies' | 'all' | 'some';
  private scanned = false;

  constructor(
    private readonly listed: Listed,
    private readonly query: TimedQuery,
  ) {
    const { since } = query;
    this.counting = listed.kind && (!since || isTalliedSince(new Date(since))) ? 'tallies' : 'all';
    if (since) this.conditions.push(`${listed.time} >= ${this.bind(new Date(since))}`);
  }

  /** Adds a parameter, and gives its placeholder. */
  bind(value: unknown): string {
    return `$${this.parameters.push(value)}`;
  }

  where(condition: string, { counting }: { counting: 'all' | 'some' } = { counting: 'all' }): this {
    this.conditions.push(`(${condition})`);
    if (this.counting !== 'some') this.counting = counting;
    return this;
  }

  having(column: string, value: unknown): this {
    return value === undefined ? this : this.where(`${column} = ${this.bind(value)}`);
  }

  ofKind(given: string | readonly string[] | undefined): this {
    if (given === undefined) return this;
    const kinds = [given].flat();
    this.kinds = kinds.filter((kind) => this.kinds?.includes(kind) ?? true);
    const placeholders = kinds.map((kind) => this.bind(kind));
    this.conditions.push(`${String(this.listed.kind)} IN (${placeholders.join(', ')})`);
    return this;
  }

  /** Looks for `q` in a small table's columns. */
  scanning(...columns: string[]): this {
    const { q } = this.query;
    if (!q) return this;
    const pattern = this.bind(patternOf(q));
    const matches = columns.map((column) => `${column} ILIKE ${pattern}`);
    return this.where(matches.join(' OR '), { counting: 'some' });
  }

  /** Keeps the rows that meet any of the conditions that `q` is turned into. */
  searching(conditions: (q: string, listing: this) => string[]): this {
    const { q } = this.query;
    return q ? this.where(conditions(q, this).join(' OR '), { counting: 'some' }) : this;
  }

  /** The condition that a column with search indexes contains `q`, in the form that uses them. */
  contains(column: string, q: string, { table, time } = this.listed): string {
    const like = `${column} ILIKE ${this.bind(patternOf(q))}`;
    if (WIDE.test(q)) {
      // The concatenation hides the column from the trigram index, which would be read whole.
      return `(${like.replace(column, `${column} || ''`)} AND ${column} ~ '[^\\u0001-\\u2e7f]'
               AND wide_grams(${column}) @> wide_grams(${this.bind(q)}))`;
    }
    if (TRIGRAM.test(q)) return like;
    this.scanned = true;
    return `(${like.replace(column, `${column} || ''`)} AND ${time} >= coalesce(
              (SELECT ${time} FROM ${table} ORDER BY 1 DESC OFFSET ${MOST_SCANNED} LIMIT 1), '-infinity'))`;
  }

  /** The first page's items, uncounted. */
  async first<Item extends Row>(db: Db, load: Load<Item>): Promise<Item[]> {
    return inOrder(await this.positions(db, this.query.limit), load);
  }

  async page<Item extends Row>(db: Db, load: Load<Item>): Promise<Page<Item>> {
    const { limit, cursor } = this.query;
    const found = await this.positions(db, limit + 1);
    const shown = found.slice(0, limit);
    const more = found.length > limit;
    const total = !cursor && !more ? shown.length : await this.total(db);
    const capped = this.counting === 'some' && total > MOST_COUNTED;

    const last = shown.at(-1);
    return {
      items: await inOrder(shown, load),
      total: capped ? MOST_COUNTED : total,
      totalIsExact: !capped && !(this.scanned && (await this.outgrewScan(db))),
      nextCursor:
        more && last
          ? Buffer.from(JSON.stringify([last.at, last.key])).toString('base64url')
          : null,
    };
  }

  async total(db: Db): Promise<number> {
    const { since } = this.query;
    if (this.counting === 'tallies') {
      const from = since ? new Date(since) : undefined;
      return tally(db, this.listed.table as Tallied, { kinds: this.kinds, since: from });
    }
    const most = this.counting === 'some' ? MOST_COUNTED + 1 : 'ALL';
    const sql = `SELECT count(*)::integer AS total FROM (SELECT ${this.from} LIMIT ${most}) counted`;
    return (await row<{ total: number }>(db, sql, this.parameters)).total;
  }

  private get from(): string {
    return `FROM ${this.listed.table} WHERE ${this.conditions.join(' AND ')}`;
  }

  private positions(db: Db, most: number): Promise<{ at: string; key: string }[]> {
    const { time, id } = this.listed;
    const position = this.query.cursor ? readCursor(this.query.cursor, IDS[id]) : [];
    const next = this.parameters.length + 1;
    const before = position.length > 0 ? `AND (${time}, id) < ($${next}, $${next + 1})` : '';
    return rows(
      db,
      `SELECT to_json(${time}) AS at, id::text AS key ${this.from} ${before}
       ORDER BY ${time} DESC, id DESC LIMIT ${most}`,
      [...this.parameters, ...position],
    );
  }

  private async outgrewScan(db: Db): Promise<boolean> {
    return (await tally(db, this.listed.table as Tallied, {})) > MOST_SCANNED;
  }
}

async function inOrder<Item extends Row>(
  found: { key: string }[],
  load: Load<Item>,
): Promise<Item[]> {
  const loaded = found.length > 0 ? await load(found.map(({ key }) => key)) : [];
  const byId = new Map(loaded.map((item) => [String(item.id), item]));
  return found.flatMap(({ key }) => byId.get(key) ?? []);
}

export function patternOf(q: string): string {
  return `%${q.replace(/[\\%_]/g, '\\$&')}%`;
}

function readCursor(cursor: string, id: z.ZodType<string>): string[] {
  try {
    return z
      .tuple([z.iso.datetime({ offset: true }).regex(/^[12]/), id])
      .parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw wrongFields([
      { path: ['cursor'], message: 'use the nextCursor of an earlier page of this list.' },
    ]);
  }
}
