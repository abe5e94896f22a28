import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { lines, LIST_REFS, parseMissing, parseRefs, type Refs } from './refs.js';

export interface Remote {
  url: string;
  authorization: string;
}

/** The operator's own git config, with its hooks, helpers and rewritten URLs, has no say. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
};

const NETWORK_TROUBLE =
  /error: (408|429|5\d\d)|HTTP (408|429|5\d\d)|Could not resolve|Failed to connect|Connection (refused|reset)|timed out|too slow|Empty reply|early EOF|hung up/i;

export class GitError extends Error {
  get transient(): boolean {
    return NETWORK_TROUBLE.test(this.message);
  }
}

interface GitCall {
  remote?: Remote;
  input?: string;
  signal: AbortSignal;
}

/**
 * The host's bare copy of one repository. Only it talks to the remote, so only it sees a
 * credential. Commits cross to and from a sandbox as bundles, which carry no config or hooks.
 */
export class Mirror {
  private readonly oneAtATime = pLimit(1);

  constructor(private readonly path: string) {}

  /** Fetches, then lends out the refs. No other fetch moves them until `use` is done. */
  refreshed<Value>(
    remote: Remote,
    extraRefs: string[],
    signal: AbortSignal,
    use: (refs: Refs) => Promise<Value>,
  ): Promise<Value> {
    return this.oneAtATime(async () => {
      await mkdir(this.path, { recursive: true });
      await this.git(['init', '--quiet', '--bare'], { signal });
      const wanted = ['refs/heads/*', 'refs/tags/*', ...extraRefs];
      await this.git(
        ['fetch', '--quiet', '--prune', '--', remote.url, ...wanted.map((ref) => `+${ref}:${ref}`)],
        { remote, signal },
      );
      return use(
        parseRefs(
          await this.git(['for-each-ref', LIST_REFS, 'refs/heads', 'refs/tags', ...extraRefs], {
            signal,
          }),
        ),
      );
    });
  }

  /** Bundles `refs`, less what is reachable from the objects that the receiver has. */
  async bundle(
    refs: string[],
    receiverHas: string[],
    signal: AbortSignal,
    receive: (bundle: Readable) => Promise<unknown>,
  ): Promise<void> {
    const unknown = await this.missing(receiverHas, signal);
    const input = lines([
      ...refs,
      ...receiverHas.filter((id) => !unknown.has(id)).map((id) => `^${id}`),
    ]);
    await this.withBundleFile(async (file) => {
      await this.git(['bundle', 'create', '--quiet', file, '--stdin'], { input, signal });
      await receive(createReadStream(file));
    });
  }

  async unbundle(bundle: Buffer, signal: AbortSignal): Promise<void> {
    await this.withBundleFile(async (file) => {
      await writeFile(file, bundle);
      await this.git(['bundle', 'unbundle', file], { signal });
    });
  }

  async missing(ids: string[], signal: AbortSignal): Promise<Set<string>> {
    return parseMissing(
      await this.git(['cat-file', '--batch-check'], { input: lines(ids), signal }),
    );
  }

  /** Never forced, so it cannot discard a commit. False if the branch has some that `commit` lacks. */
  async push(
    remote: Remote,
    commit: string,
    branch: string,
    signal: AbortSignal,
  ): Promise<boolean> {
    try {
      await this.git(['push', '--quiet', '--', remote.url, `${commit}:refs/heads/${branch}`], {
        remote,
        signal,
      });
      return true;
    } catch (error) {
      if (error instanceof GitError && /\((fetch first|non-fast-forward)\)/.test(error.message))
        return false;
      throw error;
    }
  }

  /** The text of the first file on a branch whose path matches, among those in `folders`. */
  async findText(
    branch: string,
    folders: string[],
    path: RegExp,
    signal: AbortSignal,
  ): Promise<string | null> {
    const ref = `refs/heads/${branch}`;
    const paths = await this.git(['ls-tree', '-z', '--name-only', ref, '--', ...folders], {
      signal,
    });
    const found = paths.split('\0').find((candidate) => path.test(candidate));
    if (!found) return null;
    // In batch mode git follows a symlink, as long as it stays inside the repository.
    const answer = await this.git(['cat-file', '--batch=%(objecttype)', '--follow-symlinks'], {
      input: `${ref}:${found}\n`,
      signal,
    });
    return answer.startsWith('blob\n')
      ? answer.slice('blob\n'.length).trim().replaceAll('\r\n', '\n')
      : null;
  }

  private async withBundleFile(use: (file: string) => Promise<void>): Promise<void> {
    const file = join(this.path, `${randomUUID()}.bundle`);
    await use(file).finally(() => rm(file, { force: true }));
  }

  private async git(args: string[], { remote, input = '', signal }: GitCall): Promise<string> {
    // By environment and for this one URL: never in a file, the process list or a redirect.
    const config = [
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', '60'],
      ['gc.autoDetach', 'false'],
      ...(remote
        ? [
            [`http.${remote.url}.extraHeader`, `Authorization: ${remote.authorization}`],
            ['http.followRedirects', 'false'],
          ]
        : []),
    ];
    const env: NodeJS.ProcessEnv = {
      ...GIT_ENV,
      LC_ALL: 'C',
      GIT_DIR: this.path,
      GIT_CONFIG_COUNT: String(config.length),
    };
    config.forEach(([key, value], index) =>
      Object.assign(env, {
        [`GIT_CONFIG_KEY_${index}`]: key,
        [`GIT_CONFIG_VALUE_${index}`]: value,
      }),
    );

    const { failed, stdout, stderr, shortMessage } = await execa('git', args, {
      cwd: this.path,
      env,
      input,
      cancelSignal: signal,
      reject: false,
    });
    signal.throwIfAborted();
    if (failed) throw new GitError(stderr || shortMessage);
    return stdout;
  }
}
