import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { SetupError } from '#contracts';
import { requestFrom } from '#domain';
import { GitError, Mirror } from '#workspace';
import { git } from '../ask/repository.js';

/** A run looks no further back than this in each range. */
const MAX_CHANGES = 1000;
const MAX_MERGED_MESSAGES = 20;
const MESSAGES = ['log', '-z', '--no-show-signature', '--encoding=UTF-8', '--format=%B'];

/** A change is what one commit of the main line added: a plain commit, a squash or a merge. */
export interface Change {
  commit: string;
  parent: string | null;
  title: string;
  request: string | null;
  paths: string[];
}

/** Reads the user's repository. Nothing here writes to it. */
export class History {
  private constructor(
    readonly root: string,
    readonly repository: Mirror,
    readonly isShallow: boolean,
    private readonly signal: AbortSignal,
  ) {}

  static async open(path: string, signal: AbortSignal): Promise<History> {
    const gitDirectory = await git(path, 'rev-parse', '--absolute-git-dir');
    if (gitDirectory === null)
      throw new SetupError(`${path} is not in a git repository. Run this in one, or give --repo.`);
    const root = (await git(path, 'rev-parse', '--show-toplevel')) ?? gitDirectory;
    if ((await git(root, 'rev-parse', '--verify', 'HEAD')) === null)
      throw new SetupError(`${root} has no commits, so there is nothing to replay.`);
    // Reading an old file of a partial clone would fetch it, and so write to the repository.
    if (await git(root, 'config', '--get-regexp', String.raw`^remote\..*\.promisor$`, 'true'))
      throw new SetupError(
        `${root} is a partial clone, which lacks the old files. Clone it again without --filter.`,
      );
    const isShallow = (await git(root, 'rev-parse', '--is-shallow-repository')) === 'true';
    return new History(root, new Mirror(gitDirectory), isShallow, signal);
  }

  /** Lists the main line's commits in each revision or range, newest first. */
  async list(revisions: string[]): Promise<string[]> {
    const commits: string[] = [];
    for (const revision of revisions) {
      const args = ['--first-parent', `--max-count=${MAX_CHANGES}`, '--end-of-options', revision];
      const listed = await this.git('rev-list', ...args, '--').catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new SetupError(`${revision} is not a commit or a range of them in ${this.root}.`);
      });
      commits.push(...listed.split('\n').filter(Boolean));
    }
    return [...new Set(commits)];
  }

  async read(commit: string): Promise<Change> {
    const listed = await this.git('rev-list', '--parents', '-n1', commit).catch(
      (error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new SetupError(`${this.root} no longer has the commit ${commit}. Start a new run.`);
      },
    );
    const [, parent = null, ...merged] = listed.split(' ');
    const messages = await this.entries(...MESSAGES, '-n1', commit, '--');
    if (merged.length > 0) {
      const range = [
        `-n${MAX_MERGED_MESSAGES}`,
        '--no-merges',
        '--reverse',
        `${commit}^..${commit}`,
      ];
      messages.push(...(await this.entries(...MESSAGES, ...range, '--')));
    }
    const request = requestFrom(messages);
    const [title = ''] = (request ?? messages[0] ?? '').split('\n');
    const paths = parent
      ? await this.entries('diff-tree', '-r', '-z', '--name-only', '--no-renames', parent, commit)
      : [];
    return { commit, parent, title, request, paths };
  }

  /** Returns the commit of each tag that is in the history of `commit`, by the tag's ref. */
  async tagsUpTo(commit: string): Promise<[ref: string, commit: string][]> {
    const format = '--format=%(refname) %(*objecttype) %(*objectname) %(objecttype) %(objectname)';
    const listed = await this.git('for-each-ref', format, '--merged', commit, 'refs/tags');
    return [...listed.matchAll(/^(\S+) .*?\bcommit (\w+)/gm)].map(([, ref = '', id = '']) => [
      ref,
      id,
    ]);
  }

  /** Lists the folders on this machine that are known to hold this repository's later history. */
  async locations(): Promise<string[]> {
    const listings = [
      await this.git('-c', 'core.quotePath=false', 'count-objects', '--verbose'),
      await this.git('worktree', 'list', '--porcelain'),
      await git(this.root, 'config', '--get-regexp', String.raw`^remote\..*\.url$`),
    ];
    const named = listings
      .join('\n')
      .matchAll(/^(?:alternate:|worktree|remote\.\S+) (?:file:\/\/)?([./].*)/gm);
    const paths = [
      this.root,
      await this.git('rev-parse', '--git-common-dir'),
      ...[...named].map(([, path = '']) => path),
    ];
    return [...new Set(paths.map((path) => resolve(this.root, path)))].filter(existsSync);
  }

  private git(...args: string[]): Promise<string> {
    return this.repository.git(args, { signal: this.signal });
  }

  private async entries(...args: string[]): Promise<string[]> {
    return (await this.git(...args)).split('\0').filter(Boolean);
  }
}
