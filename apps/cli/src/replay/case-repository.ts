import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { CommitFiles, Mirror, type TreeEntry } from '#workspace';
import type { History } from './history.js';

const BRANCH = 'main';
const IDENTITY = {
  GIT_AUTHOR_NAME: 'superagent',
  GIT_AUTHOR_EMAIL: 'superagent@localhost',
  GIT_COMMITTER_NAME: 'superagent',
  GIT_COMMITTER_EMAIL: 'superagent@localhost',
};

/**
 * This is a bare repository that starts empty and is given objects by name. A clone would bring the
 * source's other refs and whole packs, and a pointer back to it.
 */
export class CaseRepository {
  private constructor(
    private readonly store: Mirror,
    private readonly signal: AbortSignal,
  ) {}

  /** Its branch has the history up to `commit`, and nothing later. A shallow clone's is one commit. */
  static async upTo(
    history: History,
    commit: string,
    folder: string,
    signal: AbortSignal,
  ): Promise<CaseRepository> {
    // Mirrors, prepared bases and caches go by a repository's path, so each copy gets a new one.
    const path = join(folder, randomUUID().slice(0, 8), basename(history.root));
    await mkdir(path, { recursive: true });
    const copy = new CaseRepository(new Mirror(path), signal);
    await copy.git(['init', '--quiet', '--bare', `--initial-branch=${BRANCH}`]);

    if (history.isShallow) {
      const files = await copy.takeFiles(history.repository.path, commit);
      await copy.moveBranch(await copy.commit(files, null));
      return copy;
    }
    await copy.take(history.repository.path, commit);
    await copy.moveBranch(commit);
    // Builds read their version from tags. An annotation may have been written later, so it is left out.
    const tags = (await history.tagsUpTo(commit)).map(([ref, id]) => `create ${ref} ${id}\n`);
    await copy.git(['update-ref', '--stdin'], tags.join(''));
    return copy;
  }

  get path(): string {
    return this.store.path;
  }

  /** Returns null if there is no such branch. */
  async tipOf(branch = BRANCH): Promise<string | null> {
    return (
      (await this.git(['for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`])) || null
    );
  }

  async moveBranch(commit: string): Promise<void> {
    await this.git(['update-ref', `refs/heads/${BRANCH}`, commit]);
  }

  /** Copies the files of another repository's commit, but not the commit, and lists them. */
  async takeFiles(from: string, commit: string): Promise<TreeEntry[]> {
    await this.take(from, `${commit}^{tree}`);
    return (await CommitFiles.at(from, commit)).entries();
  }

  /**
   * Commits exactly these files, on no branch. Where a file and a folder have one name, the later
   * in the list is kept.
   */
  async commit(files: TreeEntry[], parent: string | null): Promise<string> {
    const entries = files.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`);
    await this.git(['read-tree', '--empty']);
    await this.git(['update-index', '-z', '--index-info'], entries.join(''));
    const tree = await this.git(['write-tree']);
    return this.git(['commit-tree', '-m', 'Snapshot', ...(parent ? ['-p', parent] : []), tree]);
  }

  async haveSameFiles(one: string, other: string): Promise<boolean> {
    return (await this.git(['diff-tree', one, other])) === '';
  }

  /** The pack is not thin, so it has only the objects that `revision` reaches. */
  private async take(from: string, revision: string): Promise<void> {
    const outputFile = join(this.path, 'objects/pack', `pack-${randomUUID()}.pack`);
    const args = ['pack-objects', '--quiet', '--revs', '--delta-base-offset', '--stdout'];
    await new Mirror(from).git(args, { input: `${revision}\n`, outputFile, signal: this.signal });
    await this.git(['index-pack', outputFile]);
  }

  private git(args: string[], input?: string): Promise<string> {
    return this.store.git(args, { input, env: IDENTITY, signal: this.signal });
  }
}
