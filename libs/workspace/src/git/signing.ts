import { rm, writeFile } from 'node:fs/promises';
import type { Directory } from '../directory.js';
import { GitError, type Mirror } from '../mirror.js';
import { lines } from '../refs.js';
import { copyObjects } from './fetch.js';

const FIELDS = ['%H', '%T', '%P', '%an', '%ae', '%ad', '%cn', '%ce', '%cd', '%B'];
const IDENTITY = ['AUTHOR', 'COMMITTER'].flatMap((who) =>
  ['NAME', 'EMAIL', 'DATE'].map((part) => `GIT_${who}_${part}`),
);

/**
 * The trees stay the same, so the index and the files are left alone. Local branches are moved too.
 */
const MOVE = `git update-ref HEAD "$2" "$1"; [ -d .git ] || exit 0
  while read -r old new; do
    git for-each-ref --points-at "$old" --format="update %(refname) $new" refs/heads
  done | git update-ref --stdin`;

export interface Signing {
  committer: { name: string; email: string };
  /** This OpenSSH private key never leaves the host. */
  key: string | null;
  signOff: boolean;
}

interface Commit {
  id: string;
  tree: string;
  parents: string[];
  identity: Record<string, string>;
  message: string;
}

/**
 * Recreates the agent's new commits in the mirror, signed or signed off, and moves HEAD onto them.
 * This happens before the push, so the remote and the directory never have one commit under two
 * ids. Dates are kept and the signature is deterministic, so doing it twice gives the same commits.
 */
export async function signCommits(
  { directory, mirror }: { directory: Directory; mirror: Mirror },
  { commit, known, signing }: { commit: string; known: string[]; signing: Signing },
  signal: AbortSignal,
): Promise<{ commit: string; unsigned: string[] }> {
  const commits = await readCommits(mirror, [commit, '--not', '--all', ...known], signal);
  // Somebody else's commit keeps its id, so its ancestors must keep theirs too.
  const kept = new Set<string>();
  for (const { id, parents, identity } of commits)
    if (kept.has(id) || identity.GIT_COMMITTER_EMAIL !== signing.committer.email)
      for (const one of [id, ...parents]) kept.add(one);

  const made = new Map<string, string>();
  const trees = new Map<string, string>();
  for (const one of commits.toReversed().filter(({ id }) => !kept.has(id))) {
    const parents = [...new Set(one.parents.map((id) => made.get(id) ?? id))];
    const [first = ''] = parents;
    // A merge of a commit with its own signed copy is now redundant, so it is dropped.
    const isRedundant =
      one.parents.length > 1 && parents.length === 1 && trees.get(first) === one.tree;
    const id = isRedundant
      ? first
      : await writeCommit(mirror, { ...one, parents }, signing, signal);
    made.set(one.id, id);
    trees.set(id, one.tree);
  }

  const signed = made.get(commit) ?? commit;
  if (signed !== commit) {
    await copyObjects(mirror, directory, { wanted: [signed], have: [commit] }, signal);
    const stdin = lines([...made].map((pair) => pair.join(' ')));
    await directory.script(MOVE, { args: [commit, signed], stdin, signal });
  }
  return { commit: signed, unsigned: commits.map(({ id }) => id).filter((id) => kept.has(id)) };
}

/** Signs an empty commit in a throwaway mirror, to check that this machine can sign. */
export async function trySigning(mirror: Mirror, key: string, signal: AbortSignal): Promise<void> {
  await mirror.git(['init', '--quiet', '--bare'], { signal });
  const tree = await mirror.git(['mktree'], { signal });
  const committer = { name: 'trial', email: 'trial@localhost' };
  const values = [committer.name, committer.email, '@0 +0000'];
  const identity = identityOf([...values, ...values]);
  const commit = { tree, parents: [], identity, message: 'Trial\n' };
  await writeCommit(mirror, commit, { committer, key, signOff: false }, signal);
}

/** Children come before their parents. */
async function readCommits(
  mirror: Mirror,
  range: string[],
  signal: AbortSignal,
): Promise<Commit[]> {
  const format = ['-z', '--topo-order', '--date=raw', `--format=${FIELDS.join('%n')}`];
  const log = await mirror.git(['log', ...format, ...range, '--'], { signal });
  return log
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [id = '', tree = '', parents = '', ...rest] = entry.split('\n');
      const values = rest.splice(0, IDENTITY.length);
      return {
        id,
        tree,
        parents: parents.split(' ').filter(Boolean),
        identity: identityOf(values.map((value, at) => (at % 3 === 2 ? `@${value}` : value))),
        message: rest.join('\n'),
      };
    });
}

function identityOf(values: string[]): Record<string, string> {
  return Object.fromEntries(IDENTITY.map((name, index) => [name, values[index] ?? '']));
}

/** Writes a commit in the mirror, signed and signed off as the team wants. */
export async function writeCommit(
  mirror: Mirror,
  { tree, parents, identity, message }: Omit<Commit, 'id'>,
  { committer, key, signOff }: Signing,
  signal: AbortSignal,
): Promise<string> {
  const trailer = `Signed-off-by: ${committer.name} <${committer.email}>`;
  const adding = ['interpret-trailers', '--no-divider', '--trailer', trailer];
  const input =
    signOff && !message.split('\n').includes(trailer)
      ? `${await mirror.git(adding, { input: `${message.trimEnd()}\n`, signal })}\n`
      : message;
  const args = ['commit-tree', ...parents.flatMap((id) => ['-p', id]), tree];
  if (!key) return mirror.git(args, { input, env: identity, signal });

  const file = mirror.scratchFile();
  await writeFile(file, key, { mode: 0o600 });
  try {
    const withKey = ['-c', 'gpg.format=ssh', ...args, `-S${file}`];
    return await mirror.git(withKey, { input, env: identity, signal });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new Error(
      `The host cannot sign commits, which takes ssh-keygen and git 2.34 or later: ${error.message.replaceAll(file, 'the key')}`,
      { cause: error },
    );
  } finally {
    await rm(file, { force: true });
  }
}
