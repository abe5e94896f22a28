import type { Directory } from '../directory.js';
import { isObjectId, lines } from '../refs.js';
import { FETCHED } from './scripts.js';

const MAX_PATCHES = 500;

export interface HistoryQuery {
  branch: string;
  base: string;
  /** Matches the names of all the Ticket's branches, earlier ones too. */
  ownBranches: string;
  baseCommit: string;
  tip: string | null;
  /** The history of these commits is read too. */
  others: string[];
  patches: boolean;
}

export interface DirectoryHistory {
  head: string | null;
  /** Names the ref that is checked out. */
  on: string;
  hasTip: boolean;
  /** Lists the commits that the base lacks, children before parents. */
  commits: { id: string; parents: string[]; patch: string | null; borrowed: boolean }[];
  /** Gives the commits of the directory's `origin/` refs for the base and the branch. */
  tracked: { base: string | null; branch: string | null };
  /** Lists the commits from the query that the directory lacks. */
  missing: string[];
}

/** There is no more to find if HEAD is the base, and no other commit is asked about. */
const SCRIPT = `[ -e .git ] || exit 0
  base=$1 tip=$2 branch=$3 own=$4 patches=$5; shift 5
  found=$(git cat-file --batch-check='%(objectname)'); printf '%s\\n' "$found"
  echo :; git symbolic-ref --quiet HEAD || true
  case "$#:$found" in "0:$base"*) exit 0 ;; esac
  git cat-file -e "$base" 2>/dev/null || exit 0
  echo :; ! git merge-base --is-ancestor "$tip" HEAD 2>/dev/null || echo yes
  echo :; git rev-list --ignore-missing --topo-order --parents HEAD "$@" --not "$base" --
  echo :; git rev-list --ignore-missing HEAD --not "$base" --exclude="origin/$branch" --exclude="origin/$own" ${FETCHED} --
  [ "$patches" != 0 ] || exit 0
  echo :; git rev-list --ignore-missing --no-merges -n "$patches" HEAD "$@" --not "$base" -- |
    git diff-tree --stdin --root --patch --full-index | git patch-id --stable`;

/**
 * Reads, in one command, how HEAD relates to the remote's commits. Returns null if there is no
 * repository.
 */
export async function readHistory(
  directory: Directory,
  { branch, base, ownBranches, baseCommit, tip, others, patches }: HistoryQuery,
  signal: AbortSignal,
): Promise<DirectoryHistory | null> {
  const tips = [...new Set([tip ?? [], others].flat())];
  const wanted = [baseCommit, ...tips];
  const output = await directory.script(SCRIPT, {
    args: [baseCommit, tip ?? '', branch, ownBranches, String(patches ? MAX_PATCHES : 0), ...tips],
    stdin: lines([
      'HEAD',
      ...[base, branch].map((name) => `refs/remotes/origin/${name}`),
      ...wanted,
    ]),
    signal,
  });
  if (output.length === 0) return null;

  const [found = [], on = [], hasTip = [], graph = [], local = [], patchIds = []] = output
    .toString()
    .split(/^:\n/m)
    .map((section) => section.split('\n').filter(Boolean));
  const [head = null, trackedBase = null, trackedBranch = null, ...present] = found.map((line) =>
    isObjectId(line) ? line : null,
  );
  const patchOf = new Map(patchIds.map((line) => [line.slice(41), line.slice(0, 40)]));
  const own = new Set(local);
  return {
    head,
    on: on[0] ?? '',
    hasTip: tip === null || hasTip.length > 0,
    commits: graph
      .map((line) => line.split(' '))
      .map(([id = '', ...parents]) => ({
        id,
        parents,
        patch: patchOf.get(id) ?? null,
        borrowed: !own.has(id),
      })),
    tracked: { base: trackedBase, branch: trackedBranch },
    missing: wanted.filter((id) => !present.includes(id)),
  };
}
