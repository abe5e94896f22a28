import { BadRequestException } from '@nestjs/common';
import type { SelectQueryBuilder } from 'typeorm';
import { z } from 'zod';
import { text, type ListQuery, type Page } from '#contracts';

interface Listing<Row> {
  /** Newest first by this, then by id. */
  time: keyof Row & string;
  id: z.ZodType<string | number>;
  /** SQL expressions that `q` is looked for in. */
  searched: string[];
}

/** Pages by position rather than by offset, so rows that arrive meanwhile shift nothing. */
export async function paginate<Row extends { id: string | number }>(
  query: SelectQueryBuilder<Row>,
  { limit, cursor, q }: ListQuery,
  { time, id, searched }: Listing<Row>,
): Promise<Page<Row>> {
  if (q) {
    const matches = searched.map((expression) => `${expression} ILIKE :pattern`).join(' OR ');
    query.andWhere(`(${matches})`, { pattern: `%${q.replace(/[\\%_]/g, '\\$&')}%` });
  }
  const total = await query.getCount();

  const [timeColumn, idColumn] = [`${query.alias}.${time}`, `${query.alias}.id`];
  if (cursor) {
    const [before, beforeId] = readCursor(cursor, id);
    query.andWhere(`(${timeColumn}, ${idColumn}) < (:before, :beforeId)`, { before, beforeId });
  }
  const found = await query
    .orderBy(timeColumn, 'DESC')
    .addOrderBy(idColumn, 'DESC')
    .limit(limit + 1)
    .getMany();

  const last = found.length > limit ? found[limit - 1] : undefined;
  const nextCursor = last
    ? Buffer.from(JSON.stringify([last[time], last.id])).toString('base64url')
    : null;
  return { items: found.slice(0, limit), total, nextCursor };
}

function readCursor(cursor: string, id: z.ZodType<string | number>): [string, string | number] {
  try {
    return z
      .tuple([text.pipe(z.iso.datetime()), id])
      .parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new BadRequestException('cursor: use the nextCursor of an earlier page of this list.');
  }
}
