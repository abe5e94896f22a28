import { execa } from 'execa';
import { SetupError } from '#contracts';
import { DEFAULT_FORGE, parseRepository, repositoryAtAddress } from '#platforms';

const MAX_FILES = 20;

export interface Diffstat {
  files: number;
  insertions: number;
  deletions: number;
}

export interface Changes {
  branch: string;
  /** This is the range to pass to `git diff`. */
  range: string;
  /** This is null if the two branches have no commit in common. */
  diffstat: Diffstat | null;
  table: string;
}

/**
 * Returns the root of the working tree that contains `path`. It must have a branch and a commit to
 * start from.
 */
export async function repositoryAt(path: string): Promise<string> {
  const root = await git(path, 'rev-parse', '--show-toplevel');
  if (root === null)
    throw new SetupError(`${path} is not in a git repository. Run this in one, or give --repo.`);
  if ((await git(root, 'rev-parse', '--verify', 'HEAD')) === null)
    throw new SetupError(`${root} has no commits. Make a first one to start from.`);
  if ((await git(root, 'symbolic-ref', 'HEAD')) === null)
    throw new SetupError(`No branch is checked out in ${root}. Switch to the one to start from.`);
  return root;
}

export async function hasUncommittedChanges(root: string): Promise<boolean> {
  return Boolean(await git(root, 'status', '--porcelain'));
}

/** git refuses a push to a branch that is checked out. */
export async function requireNotCheckedOut(root: string, branch: string): Promise<void> {
  const tree = await git(root, 'for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`);
  if (tree)
    throw new SetupError(
      `${branch} is checked out in ${tree}, so nothing can be added to it. Switch back to the branch that it started from, and ask again.`,
    );
}

/** Lists each remote as the settings would name it, with origin first. */
export async function remoteNames(root: string, env = process.env): Promise<string[]> {
  const origin = await git(root, 'remote', 'get-url', 'origin');
  const all = await git(root, 'config', '--get-regexp', String.raw`^remote\..*\.url$`);
  const urls = (all ?? '').split('\n').map((line) => line.slice(line.indexOf(' ') + 1));
  return [origin ?? '', ...urls].flatMap((url) => {
    const [, lastTwo] = /([^/:\s]+\/[^/]+?)(\.git)?\/*$/.exec(url) ?? [];
    return lastTwo ? (onOtherForge(url, env) ?? lastTwo) : [];
  });
}

/** Returns null for a remote of the default forge. */
function onOtherForge(url: string, env: NodeJS.ProcessEnv): string | null {
  try {
    const named = repositoryAtAddress(url, env);
    return named && parseRepository(named).forge !== DEFAULT_FORGE ? named : null;
  } catch {
    // A remote on a host that is not set up, such as an SSH alias, counts as the default forge's.
    return null;
  }
}

/** Describes what a branch adds to the checked-out one. Returns null if there is no such branch. */
export async function changesOn(root: string, branch: string): Promise<Changes | null> {
  if ((await git(root, 'rev-parse', '--verify', `refs/heads/${branch}`)) === null) return null;
  const base = (await git(root, 'symbolic-ref', '--short', 'HEAD')) ?? 'HEAD';
  const range = `${base}...${branch}`;
  const diff = (...form: string[]): Promise<string | null> =>
    git(root, '-c', 'core.quotePath=false', 'diff', '--no-color', ...form, range, '--');
  const counts = await diff('--numstat');
  if (counts === null) return { branch, range, diffstat: null, table: '' };

  // A binary file has a dash for each count.
  const files = counts.split('\n').flatMap((line) => (line ? [line.split('\t')] : []));
  const sum = (column: number): number =>
    files.reduce((total, cells) => total + (Number(cells[column]) || 0), 0);
  return {
    branch,
    range,
    diffstat: { files: files.length, insertions: sum(0), deletions: sum(1) },
    table: (await diff(`--stat=80,50,${MAX_FILES}`)) || `${branch} adds nothing to ${base}.`,
  };
}

/** Returns null if the command fails. */
export async function git(path: string, ...args: string[]): Promise<string | null> {
  const { failed, stdout } = await execa('git', ['-C', path, ...args], { reject: false });
  return failed ? null : stdout;
}
