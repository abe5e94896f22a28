import { diffArrays } from 'diff';
import { byName, isGroup, isSet, nameOf, same, type NamedPath } from './values.js';

/** Two people changed one value, or the same lines of a text. A removed value is undefined. */
export interface Conflict {
  path: NamedPath;
  mine: unknown;
  theirs: unknown;
  /** Both only added lines at one place, so both can be kept. */
  canKeepBoth: boolean;
}

export type Side = 'mine' | 'theirs' | 'both';

interface Versions<Value = unknown> {
  base: Value;
  mine: Value;
  theirs: Value;
}

type Choose = (conflict: Conflict) => Side;

/** Merges two edits of one `base`. It keeps every change of each, and asks where that cannot be. */
export function merge(path: NamedPath, { base, mine, theirs }: Versions, choose: Choose): unknown {
  if (same(base, mine)) return theirs;
  if (same(base, theirs) || same(mine, theirs)) return mine;

  if (isGroup(mine) && isGroup(theirs)) {
    const old = isGroup(base) ? base : {};
    const fields = Object.keys({ ...theirs, ...mine }).map((key) => {
      const versions = { base: old[key], mine: mine[key], theirs: theirs[key] };
      return [key, merge([...path, key], versions, choose)];
    });
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  const items = base ?? [];
  // A program's arguments are words, but their order matters.
  if (path.at(-1) !== 'args' && isSet(items) && isSet(mine) && isSet(theirs))
    return mergeSets(path, { base: items, mine, theirs }, choose);
  if (typeof base === 'string' && typeof mine === 'string' && typeof theirs === 'string')
    return mergeTexts(path, { base, mine, theirs }, choose);
  return choose({ path, mine, theirs, canKeepBoth: false }) === 'theirs' ? theirs : mine;
}

function mergeSets(path: NamedPath, sets: Versions<unknown[]>, choose: Choose): unknown[] {
  const [base, mine, theirs] = [byName(sets.base), byName(sets.mine), byName(sets.theirs)];
  const merged = [...new Map([...theirs, ...mine])].map(([key, item]) => {
    const versions = { base: base.get(key), mine: mine.get(key), theirs: theirs.get(key) };
    return merge([...path, { row: nameOf(item) }], versions, choose);
  });
  return merged.filter((item) => item !== undefined);
}

/** Replaces the base's lines from `from` up to `to`. */
interface Hunk {
  side: 'mine' | 'theirs';
  from: number;
  to: number;
  lines: string[];
}

/** Unlike git, this merges changes to neighbouring lines: in a prompt each is a rule of its own. */
function mergeTexts(path: NamedPath, texts: Versions<string>, choose: Choose): string {
  const base = texts.base.split('\n');
  const hunks = (['theirs', 'mine'] as const)
    .flatMap((side) => hunksOf(side, base, texts[side].split('\n')))
    .sort((one, other) => one.from - other.from || one.to - other.to);

  const merged: string[] = [];
  let done = 0;
  for (const { from, to, members } of overlapping(hunks)) {
    const linesOf = (side: Side): string[] =>
      members
        .filter((hunk) => hunk.side === side)
        .reduceRight(
          (lines, hunk) => lines.toSpliced(hunk.from - from, hunk.to - hunk.from, ...hunk.lines),
          base.slice(from, to),
        );
    const [mine, theirs] = [linesOf('mine'), linesOf('theirs')];
    const side =
      members.length === 1 || same(mine, theirs)
        ? members[0].side
        : choose({
            path,
            mine: mine.length > 0 ? mine.join('\n') : undefined,
            theirs: theirs.length > 0 ? theirs.join('\n') : undefined,
            canKeepBoth: from === to,
          });
    merged.push(...base.slice(done, from), ...{ mine, theirs, both: [...theirs, ...mine] }[side]);
    done = to;
  }
  return [...merged, ...base.slice(done)].join('\n');
}

function hunksOf(side: Hunk['side'], base: string[], edited: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, edited)) {
    const to = added ? at : at + value.length;
    const lines = added ? value : [];
    const last = hunks.at(-1);
    if (added || removed) {
      if (last?.to === at) Object.assign(last, { to, lines: [...last.lines, ...lines] });
      else hunks.push({ side, from: at, to, lines });
    }
    at = to;
  }
  return hunks;
}

interface Overlap {
  from: number;
  to: number;
  members: [Hunk, ...Hunk[]];
}

/** Groups sorted hunks that change the same lines, or that add lines at the same place. */
function overlapping(hunks: Hunk[]): Overlap[] {
  const overlaps: Overlap[] = [];
  for (const hunk of hunks) {
    const last = overlaps.at(-1);
    if (last && (hunk.from < last.to || hunk.to === last.from)) {
      last.to = Math.max(last.to, hunk.to);
      last.members.push(hunk);
    } else overlaps.push({ from: hunk.from, to: hunk.to, members: [hunk] });
  }
  return overlaps;
}
