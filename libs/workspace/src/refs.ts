/** Object ids by ref name. */
export type Refs = Map<string, string>;

export const LIST_REFS = '--format=%(objectname) %(refname)';

export function isObjectId(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text);
}

/** Reads `git for-each-ref`. What comes out of a sandbox may be anything, so odd lines are dropped. */
export function parseRefs(listing: string): Refs {
  return new Map(
    [...listing.matchAll(/^([0-9a-f]{40}) (refs\/\S+)$/gm)].map(([, id = '', name = '']) => [
      name,
      id,
    ]),
  );
}

/** Reads `git cat-file --batch-check`. */
export function parseMissing(listing: string): Set<string> {
  return new Set(listing.match(/^[0-9a-f]{40}(?= missing$)/gm));
}

export function lines(items: Iterable<string>): string {
  return [...items].map((item) => `${item}\n`).join('');
}

/** Where a directory keeps its copy of a mirror's ref. */
export function trackingRef(ref: string): string {
  return ref.startsWith('refs/tags/')
    ? ref
    : ref.replace(/^refs\/(heads\/)?/, 'refs/remotes/origin/');
}
