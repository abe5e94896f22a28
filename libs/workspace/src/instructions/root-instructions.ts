import { readFile, rm, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { CommitFiles, type TreeEntry } from '../commit-files.js';
import { writeCommit, type Signing } from '../git/signing.js';
import type { Mirror } from '../mirror.js';
import { instructionPaths } from './instructions.js';

const DEFAULT_PATH = 'AGENTS.md';
const SYMLINK = '120000';

/**
 * Stands for the root instruction file of one commit in the mirror: the one that an Executor reads, or
 * else a new one. It is changed with no checkout, so none of the repository's code runs.
 */
export class RootInstructions {
  private constructor(
    private readonly mirror: Mirror,
    private readonly commit: string,
    private readonly entry: Pick<TreeEntry, 'path' | 'mode'>,
    readonly bytes: Buffer,
  ) {}

  static async read(
    mirror: Mirror,
    commit: string,
    signal: AbortSignal,
  ): Promise<RootInstructions> {
    const entry = await findEntry(mirror, await CommitFiles.at(mirror.path, commit), signal);
    if (!entry)
      return new RootInstructions(
        mirror,
        commit,
        { path: DEFAULT_PATH, mode: '100644' },
        Buffer.alloc(0),
      );
    const outputFile = mirror.scratchFile();
    try {
      await mirror.git(['cat-file', 'blob', entry.id], { outputFile, signal });
      return new RootInstructions(mirror, commit, entry, await readFile(outputFile));
    } finally {
      await rm(outputFile, { force: true });
    }
  }

  get path(): string {
    return this.entry.path;
  }

  /** Checks whether the file has ever had this text, even if a later commit took it out. */
  async everHad(text: string, signal: AbortSignal): Promise<boolean> {
    const args = ['log', '-n1', '--format=%H', '--full-history', `-S${text}`, this.commit];
    return (await this.mirror.git([...args, '--', `:(literal)${this.path}`], { signal })) !== '';
  }

  /** Makes a commit on top that gives the file these bytes, and returns its id. */
  async rewrite(
    bytes: Buffer,
    { message, signing }: { message: string; signing: Signing },
    signal: AbortSignal,
  ): Promise<string> {
    const { mirror, commit, entry } = this;
    const [content, index] = [mirror.scratchFile(), mirror.scratchFile()];
    const git = (...args: string[]): Promise<string> =>
      mirror.git(args, { env: { GIT_INDEX_FILE: index }, signal });
    try {
      await writeFile(content, bytes);
      const id = await git('hash-object', '-w', '--no-filters', content);
      await git('read-tree', commit);
      await git('update-index', '--add', '--cacheinfo', entry.mode, id, entry.path);
      const { name, email } = signing.committer;
      const identity = {
        GIT_AUTHOR_NAME: name,
        GIT_AUTHOR_EMAIL: email,
        GIT_COMMITTER_NAME: name,
        GIT_COMMITTER_EMAIL: email,
      };
      const tree = await git('write-tree');
      return await writeCommit(
        mirror,
        { tree, parents: [commit], identity, message },
        signing,
        signal,
      );
    } finally {
      await Promise.all([content, index].map((file) => rm(file, { force: true })));
    }
  }
}

/** Finds the first candidate that has text, or else the first that is empty. A symlink leads to its file. */
async function findEntry(
  mirror: Mirror,
  files: CommitFiles,
  signal: AbortSignal,
): Promise<TreeEntry | undefined> {
  const readable = [];
  for (const path of instructionPaths(files.paths).get('') ?? []) {
    const file = await files.read(path);
    if (typeof file !== 'string') readable.push({ path, ...file });
  }
  const chosen = readable.find(({ text }) => text) ?? readable[0];
  if (!chosen) return undefined;

  const entries = await files.entries();
  const at = (path: string): TreeEntry | undefined => entries.find((one) => one.path === path);
  let entry = at(chosen.path);
  while (entry?.mode === SYMLINK) {
    const target = await mirror.git(['cat-file', 'blob', entry.id], { signal });
    const next = at(posix.join(posix.dirname(entry.path), target));
    entries.splice(entries.indexOf(entry), 1);
    entry = next;
  }
  // A link through a linked folder is found by what it leads to.
  return entry ?? entries.find(({ id, mode }) => id === chosen.id && mode !== SYMLINK);
}
