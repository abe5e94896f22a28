import type { Page, TimedQuery } from '#contracts';
import { isTalliedSince, adHocRows, tally, type Db, type Tallied } from '#store';
import { cursorAfter, readCursor, type IdType, type Position } from './cursor.js';
import {
  anyOf,
  candidatesFor,
  containing,
  MAX_SCANNED,
  patternOf,
  type Match,
  type Term,
} from './match.js';
import { formsOf, wordsOf } from './words.js';

/** Counting stops here for a list that no tally or index can count. */
const MAX_COUNTED = 1000;
/** A search first tries this many of the newest rows, to learn how common its words are. */
const SAMPLE_SIZE = 2000;
/**
 * A search for a common word scans this many of the newest rows. That is faster than the index,
 * which must find every match before it can sort them.
 */
const MAX_SCANNED_FOR_COMMON_WORD = 20_000;

interface Row {
  id: string | number;
}

type Count = Pick<Page<never>, 'total' | 'totalIsExact'>;

/** `older` counts the hits in the sample's older half, for the whole search and then for each term. */
interface Sample {
  seen: number;
  hits: number;
  older: number[];
}

/** Returns the rows with these ids, in any order. */
type Load<Item> = (ids: string[]) => Promise<Item[]>;

export interface ListedTable {
  table: string;
  /** Rows are sorted by this column and then by id, newest first. */
  time: string;
  id: IdType;
  /**
   * If the table has tallies, this is the expression that its migration counts and indexes it by.
   */
  kind?: string;
}

/** Builds the query for one page of a list. Pages use a cursor, so new rows do not shift them. */
export class Listing {
  private readonly conditions: string[] = ['true'];
  private readonly parameters: unknown[] = [];
  private kinds: readonly string[] | undefined;
  private counting: 'tallies' | 'all' | 'some';
  private terms: Term[] | undefined;

  constructor(
    private readonly listed: ListedTable,
    private readonly query: TimedQuery,
  ) {
    const { since } = query;
    this.counting = listed.kind && (!since || isTalliedSince(new Date(since))) ? 'tallies' : 'all';
    if (since) this.conditions.push(`${listed.time} >= ${this.bind(new Date(since))}`);
  }

  /** Adds a parameter, and returns its placeholder. */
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

  /** Looks for the words of `q` in a small table's columns. */
  scanning(...columns: string[]): this {
    const { q } = this.query;
    for (const word of q ? wordsOf(q) : []) {
      const patterns = this.bind(formsOf(word).map(patternOf));
      const matches = columns.map((column) => `${column} ILIKE ANY (${patterns}::text[])`);
      this.where(matches.join(' OR '), { counting: 'some' });
    }
    return this;
  }

  /** Keeps the rows that meet what `q` is turned into. */
  searching(matching: (q: string, listing: this) => Match): this {
    const { q } = this.query;
    if (!q) return this;
    const match = matching(q, this);
    if (typeof match === 'string') return this.where(match, { counting: 'some' });
    this.terms = match;
    return this;
  }

  contains(column: string, word: string, listed = this.listed): Term {
    return anyOf(
      formsOf(word).map((form) =>
        containing({ ...listed, column }, form, this.bind(patternOf(form))),
      ),
    );
  }

  /** Returns the first page's items without counting the rest. */
  async first<Item extends Row>(db: Db, load: Load<Item>): Promise<Item[]> {
    return inOrder((await this.find(db, this.query.limit)).positions, load);
  }

  async page<Item extends Row>(db: Db, load: Load<Item>): Promise<Page<Item>> {
    const { limit, cursor } = this.query;
    const { positions, count } = await this.find(db, limit + 1);
    const shown = positions.slice(0, limit);
    const more = positions.length > limit;

    const last = shown.at(-1);
    return {
      items: await inOrder(shown, load),
      ...(count ?? (await this.count(db, !cursor && !more ? shown.length : undefined))),
      nextCursor: more && last ? cursorAfter(last) : null,
    };
  }

  /** Counts the rows. It does not apply a text search. */
  async total(db: Db): Promise<number> {
    const { since } = this.query;
    if (this.counting === 'tallies') {
      const from = since ? new Date(since) : undefined;
      return tally(db, this.listed.table as Tallied, { kinds: this.kinds, since: from });
    }
    const maxRows = this.counting === 'some' ? MAX_COUNTED + 1 : 'ALL';
    const sql = `SELECT count(*)::integer AS total FROM (SELECT FROM ${this.filtered} LIMIT ${maxRows}) counted`;
    return (await adHocRows<{ total: number }>(db, sql, this.parameters))[0]?.total ?? 0;
  }

  private async count(db: Db, known: number | undefined): Promise<Count> {
    const total = known ?? (await this.total(db));
    const capped = this.counting === 'some' && total > MAX_COUNTED;
    return { total: capped ? MAX_COUNTED : total, totalIsExact: !capped };
  }

  /** Finds the positions of a page's rows. A text search also returns its count. */
  private async find(db: Db, maxRows: number): Promise<{ positions: Position[]; count?: Count }> {
    const { table, time, id } = this.listed;
    const { cursor } = this.query;
    const position = cursor ? readCursor(cursor, id) : [];
    const next = this.parameters.length + 1;
    const before = cursor ? `(${time}, id) < ($${next}, $${next + 1})` : 'true';
    const select = <More>(source: string, more = '', from = db): Promise<(Position & More)[]> =>
      adHocRows(
        from,
        `SELECT to_json(${time}) AS at, id::text AS key ${more} FROM ${source} ${this.newest(maxRows)}`,
        [...this.parameters, ...position],
      );
    const { terms } = this;
    if (!terms) return { positions: await select(`${this.filtered} AND ${before}`) };

    const scanned = terms.map((term) => term.scanned).join(' AND ');
    const { seen, hits, older } = await this.sample(db, terms);
    const [isCommon, ...areCommon] = older.map(
      (count) => count / (SAMPLE_SIZE / 2) >= maxRows / MAX_SCANNED_FOR_COMMON_WORD,
    );
    const sawAll = seen < SAMPLE_SIZE;
    if (sawAll || isCommon) {
      const positions = await select(
        `${this.among(MAX_SCANNED_FOR_COMMON_WORD, before)} WHERE ${scanned}`,
      );
      const count = { total: Math.max(hits, positions.length), totalIsExact: sawAll };
      if (sawAll || positions.length === maxRows) return { positions, count };
    }

    // Only the rare words are looked up, if there are any. The others are tested on what those find.
    const complete = terms.filter(({ isComplete }) => isComplete);
    const rare = terms.filter(({ isComplete }, at) => isComplete && !areCommon[at]);
    const lookedUp = [rare, complete].find(({ length }) => length > 0) ?? terms;
    const candidates = `SELECT * FROM ${this.filtered} AND ${candidatesFor(lookedUp)} OFFSET 0`;
    const all = `SELECT id, ${time}, count(*) OVER ()::integer AS total FROM (${candidates}) ${table} WHERE ${scanned}`;
    const positions = await inOneProcess(db, (tx) =>
      select<{ total: number }>(`(${all}) found WHERE ${before}`, ', total', tx),
    );
    const totalIsExact =
      complete.length > 0 || (await tally(db, table as Tallied, {})) <= MAX_SCANNED;
    return { positions, count: { total: positions[0]?.total ?? 0, totalIsExact } };
  }

  /**
   * The planner cannot estimate how common a word is, especially a Chinese one, so we take a sample.
   * Only its older half decides, because people often search for a word that occurs in a few recent
   * rows and nowhere else.
   */
  private async sample(db: Db, terms: Term[]): Promise<Sample> {
    const hit = terms.map((_term, at) => `has[${at + 1}]`);
    const older = [hit.join(' AND '), ...hit].map(
      (has) => `count(*) FILTER (WHERE half = 2 AND ${has})`,
    );
    const [sample = { seen: 0, hits: 0, older: [] }] = await adHocRows<Sample>(
      db,
      `SELECT count(*)::integer AS seen, count(*) FILTER (WHERE ${hit.join(' AND ')})::integer AS hits,
              ARRAY[${older.join(', ')}]::integer[] AS older
       FROM (SELECT ARRAY[${terms.map(({ scanned }) => scanned).join(', ')}] AS has,
                    ntile(2) OVER (ORDER BY ${this.listed.time} DESC, id DESC) AS half
             FROM ${this.among(SAMPLE_SIZE, 'true')}) sample`,
      this.parameters,
    );
    return sample;
  }

  private among(rowCount: number, bound: string): string {
    return `(SELECT * FROM ${this.filtered} AND ${bound} ${this.newest(rowCount)}) ${this.listed.table}`;
  }

  private get filtered(): string {
    return `${this.listed.table} WHERE ${this.conditions.join(' AND ')}`;
  }

  private newest(maxRows: number): string {
    return `ORDER BY ${this.listed.time} DESC, id DESC LIMIT ${maxRows}`;
  }
}

/**
 * In a large table, the planner expects thousands of rows from a rare word. Starting workers for
 * them takes far longer than the query.
 */
function inOneProcess<Result>(db: Db, query: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.query('SET LOCAL max_parallel_workers_per_gather = 0');
    return query(tx);
  });
}

async function inOrder<Item extends Row>(
  found: { key: string }[],
  load: Load<Item>,
): Promise<Item[]> {
  const loaded = found.length > 0 ? await load(found.map(({ key }) => key)) : [];
  const byId = new Map(loaded.map((item) => [String(item.id), item]));
  return found.flatMap(({ key }) => byId.get(key) ?? []);
}
