import type { EntitySchema } from 'typeorm';
import { adHocRows, rows, type Db } from './database.js';

// These read and write whole rows with prepared SQL. On the paths that every event takes, building
// a query with TypeORM costs more than running it.

interface TableShape {
  name: string;
  /** Maps each property to its quoted column name. */
  columns: Map<string, string>;
  key: string[];
  list: string;
}

/** From this many ids on, planning a lookup costs little beside running it. */
const WORTH_PLANNING = 4;

const shapes = new Map<object, TableShape>();

function shapeOf<Row>(table: EntitySchema<Row>): TableShape {
  const known = shapes.get(table);
  if (known) return known;
  const options = Object.entries(
    table.options.columns as Record<string, { name: string; primary: boolean }>,
  );
  const shape = {
    name: table.options.name,
    columns: new Map(options.map(([property, { name }]) => [property, `"${name}"`])),
    key: options.flatMap(([property, { primary }]) => (primary ? property : [])),
    list: options.map(([property, { name }]) => `"${name}" AS "${property}"`).join(', '),
  };
  shapes.set(table, shape);
  return shape;
}

/** Returns the table's column list, for a RETURNING clause. */
export function columnsOf<Row>(table: EntitySchema<Row>): string {
  return shapeOf(table).list;
}

/** `rest` is what follows the table's name, which has the alias `t`. */
export function select<Row>(
  db: Db,
  table: EntitySchema<Row>,
  rest: string,
  parameters: unknown[],
): Promise<Row[]> {
  const { name, list } = shapeOf(table);
  return rows(db, `SELECT ${list} FROM ${name} t ${rest}`, parameters);
}

/** Reads a row, and throws if it does not exist. */
export async function byId<Row extends { id: unknown }>(
  db: Db,
  table: EntitySchema<Row>,
  id: Row['id'],
): Promise<Row> {
  const [found] = await select(db, table, 'WHERE id = $1', [id]);
  if (!found) throw new Error(`There is no ${String(id)} among the ${table.options.name}.`);
  return found;
}

/**
 * Reads the rows that exist, in any order. A plan that was prepared while the table was small scans
 * all of it until Postgres next analyses it, so the large lookups of a burst are planned afresh.
 */
export function byIds<Row extends { id: unknown }>(
  db: Db,
  table: EntitySchema<Row>,
  ids: Row['id'][],
): Promise<Row[]> {
  const { name, list } = shapeOf(table);
  const read = ids.length < WORTH_PLANNING ? rows : adHocRows;
  return read(db, `SELECT ${list} FROM ${name} WHERE id = ANY ($1)`, [ids]);
}

/** Inserts rows in one statement. If several have the same key, the last one wins. */
export async function put<Row>(
  db: Db,
  table: EntitySchema<Row>,
  given: Row[],
  existing: 'replace' | 'keep',
): Promise<void> {
  const { name, columns, key } = shapeOf(table);
  const valuesOf = (row: Row, properties: Iterable<string>): unknown[] =>
    [...properties].map((property) => row[property as keyof Row]);
  const distinct = new Map(given.map((row) => [JSON.stringify(valuesOf(row, key)), row]));
  const records = [...distinct.values()].map((row) =>
    Object.fromEntries(
      [...columns].map(([property, column]) => [column.slice(1, -1), row[property as keyof Row]]),
    ),
  );
  const all = [...columns.values()].join(', ');
  const changes = [...columns].flatMap(([property, column]) =>
    key.includes(property) ? [] : `${column} = excluded.${column}`,
  );
  await rows(
    db,
    `INSERT INTO ${name} (${all}) SELECT ${all} FROM json_populate_recordset(NULL::${name}, $1)
     ON CONFLICT (${key.map((property) => columns.get(property)).join(', ')})
     DO ${existing === 'keep' ? 'NOTHING' : `UPDATE SET ${changes.join(', ')}`}`,
    // Postgres refuses JSON that has half of a surrogate pair.
    [
      JSON.stringify(records, (_key, value: unknown) =>
        typeof value === 'string' ? value.toWellFormed() : value,
      ),
    ],
  );
}
