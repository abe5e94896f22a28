import { execa } from 'execa';
import { SetupError } from '#contracts';

/** The root of the working tree that `path` is in, which must have a branch and a commit to start from. */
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

export async function hasBranch(root: string, branch: string): Promise<boolean> {
  return (await git(root, 'rev-parse', '--verify', `refs/heads/${branch}`)) !== null;
}

async function git(path: string, ...args: string[]): Promise<string | null> {
  const { failed, stdout } = await execa('git', ['-C', path, ...args], { reject: false });
  return failed ? null : stdout;
}
