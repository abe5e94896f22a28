import { z } from 'zod';
import { text } from '#contracts';
import { invalidFields } from '../http/errors.js';

const IDS = {
  text,
  integer: z.string().regex(/^\d{1,9}$/),
  bigint: z.string().regex(/^\d{1,18}$/),
};

export type IdType = keyof typeof IDS;

/** A row's place in a list: its time, and its id as text. */
export interface Position {
  at: string;
  key: string;
}

export function cursorAfter({ at, key }: Position): string {
  return Buffer.from(JSON.stringify([at, key])).toString('base64url');
}

/** Returns the time and the id that a cursor holds. */
export function readCursor(cursor: string, id: IdType): string[] {
  try {
    return z
      .tuple([z.iso.datetime({ offset: true }).regex(/^[12]/), IDS[id]])
      .parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw invalidFields([
      { path: ['cursor'], message: 'use the nextCursor of an earlier page of this list.' },
    ]);
  }
}
