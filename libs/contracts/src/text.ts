import { z } from 'zod';

/** Postgres stores neither NUL nor half a surrogate pair. Both become U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/** Text from outside: a person, a model or a program's output. */
export const text = z.string().overwrite(storable);

export const words = text.trim().min(1);

/** Cuts the middle out of what is too long. The start says what it is, and the end how it went. */
export function abridge(long: string, most: number): string {
  if (long.length <= most) return long;
  const half = Math.floor(most / 2);
  return `${long.slice(0, half)}\n[… ${long.length - 2 * half} characters left out …]\n${long.slice(-half)}`.toWellFormed();
}
