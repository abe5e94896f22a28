import type { Edit } from '#contracts';

/** A step is a setting's key, or the place of a row in its list. The first is a group or a prompt. */
export type Path = (string | number)[];

/** Here a row goes by its name, since its place differs between revisions. */
export type NamedPath = (string | { row: string })[];

export function isGroup(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The order of keys does not count, since Postgres does not keep it. */
export function same(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, at) => same(item, other[at]));
  if (isGroup(one) && isGroup(other))
    return Object.keys({ ...one, ...other }).every((key) => same(one[key], other[key]));
  return one === other;
}

/** A list of words or rows is a set. A list of numbers is a sequence, and so is one value. */
export function isSet(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string' || isGroup(item));
}

export function nameOf(item: unknown): string {
  return String(isGroup(item) ? (item.id ?? item.name ?? item.path) : item);
}

/** Keys a set's items by their names. Each repeat of a name gets a key of its own. */
export function byName(items: unknown[]): Map<string, unknown> {
  const named = new Map<string, unknown>();
  for (const item of items) {
    const name = nameOf(item);
    // Forges ignore the letter case of a repository's name.
    let key = isGroup(item) && /^[^/].*\//.test(name) ? name.toLowerCase() : name;
    while (named.has(key)) key += '\n';
    named.set(key, item);
  }
  return named;
}

/** A value that is undefined is not there. */
export interface Change {
  path: NamedPath;
  before: unknown;
  after: unknown;
}

export function changesBetween(path: NamedPath, before: unknown, after: unknown): Change[] {
  if (same(before, after)) return [];
  if (isGroup(before) && isGroup(after))
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      changesBetween([...path, key], before[key], after[key]),
    );
  if (!isSet(before) || !isSet(after)) return [{ path, before, after }];

  const [old, now] = [byName(before), byName(after)];
  const changes = [...new Map([...old, ...now])].flatMap(([key, item]) => {
    const [from, to] = [old.get(key), now.get(key)];
    return changesBetween(from && to ? [...path, { row: nameOf(item) }] : path, from, to);
  });
  return changes.length > 0 ? changes : [{ path, before, after }];
}

/** Reads an edit of the audit log, whose field is like `sources.forge.repositories[a/b].paused`. */
export function changesIn({ field, from, to }: Edit): Change[] {
  const steps = field.replace(/^prompt /, '').matchAll(/\[(.*?)\](?=[.[]|$)|[^.[]+/gs);
  const path = [...steps].map(([key, row]) => (row === undefined ? key : { row }));
  // The log has null for a row that was added or removed.
  if (typeof path.at(-1) === 'object')
    return [{ path: path.slice(0, -1), before: from ?? undefined, after: to ?? undefined }];
  return changesBetween(path, from, to);
}

/**
 * Finds where a value is after one edit, which may have removed an earlier row. Returns null if the
 * edit changed or removed the value itself.
 */
export function follow([step, ...rest]: Path, before: unknown, after: unknown): Path | null {
  if (step === undefined) return same(before, after) ? [] : null;
  let next = step;
  // An edit replaces only the row that it changes, so the others are still the same objects.
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length)
    next = after.indexOf(before[Number(step)]);
  const inner = follow(rest, valueAt(before, [step]), valueAt(after, [next]));
  return next === -1 || !inner ? null : [next, ...inner];
}

function valueAt(value: unknown, path: Path): unknown {
  return path.reduce((outer, step) => (Object(outer) as Record<string, unknown>)[step], value);
}
