import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { glob, mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import pLimit, { type LimitFunction } from 'p-limit';
import { explainNetworkFailure, networkEnvironment } from './git-network.js';
import { SharedPack } from './git/shared-pack.js';
import { LfsStore } from './lfs/store.js';
import { branchesIn, lines, LIST_REFS, parseMissing, parseRefs, type Refs } from './refs.js';

export interface Remote {
  url: string;
  /** This is the value of the Authorization header. A repository on this machine needs none. */
  authorization: string | null;
}

/** These make git ignore the operator's own config, with its hooks, helpers and rewritten URLs. */
export const GIT_ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
};

const PROCESS = randomUUID();
const PUBLISHED = ['refs/heads/*', 'refs/tags/*'];
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-auto-gc'];
/** A pack with no objects is a header and a checksum. */
const EMPTY_PACK_BYTES = 32;
const INIT_MS = 60_000;

const NETWORK_FAILURE =
  /error: (408|429|5\d\d)|(HTTP|HTTP code|response) (408|429|5\d\d)|Could not resolve|Failed to connect|Connection (refused|reset)|timed out|too slow|Empty reply|early EOF|hung up/i;

const REFUSED_CREDENTIAL = /Authentication failed|could not read Username|error: 401/;

/**
 * git uses one exit status for every failure, so its messages are parsed. That is done only here.
 */
export class GitError extends Error {
  /**
   * A refused credential counts as transient, since the next try asks the forge for a credential,
   * and waits if it must.
   */
  readonly transient: boolean;

  constructor(
    message: string,
    /** Holds what git wrote to standard output. */
    readonly output = '',
  ) {
    super(message);
    // A server's hook can print anything, and a quoted address can hold any name.
    const own = message.replace(/^(remote:| ! ).*$|'[^'\n]*'/gm, '');
    this.transient = NETWORK_FAILURE.test(own) || REFUSED_CREDENTIAL.test(own);
  }
}

/** The server received the commits and refused them, as it does when a rule protects the branch. */
export class PushRefused extends Error {}

export interface Pack extends AsyncDisposable {
  /** This is null if the receiver already has everything. */
  read: (() => Readable) | null;
}

interface FetchQueue {
  oneAtATime: LimitFunction;
  /** Counts the fetches that have begun. */
  begun: number;
  /** This is the last fetch that succeeded. */
  last: { number: number; refs: Refs } | null;
}

interface GitCall {
  remote?: Remote;
  input?: string;
  /** Standard output goes to this file, and is not returned. */
  outputFile?: string;
  env?: Record<string, string>;
  /** Set this for a search, where an exit status of 1 means that nothing matched. */
  mayFindNothing?: boolean;
  signal: AbortSignal;
}

/**
 * A mirror is the host's bare copy of one repository. Only the mirror talks to the remote, so only
 * it sees a credential. Commits pass to and from a sandbox as packs and bundles, which carry no
 * config or hooks.
 */
export class Mirror {
  /** Fetches of the same refs take turns. Nothing else waits for anything. */
  private readonly fetches = new Map<string, FetchQueue>();
  private writers = 0;
  private cleaned: Promise<void> = Promise.resolve();
  private used = false;
  /** An earlier process may have died while it made the mirror, so each one makes it again. */
  private isMade = false;

  readonly lfs: LfsStore;
  readonly sharedPack: SharedPack;

  constructor(readonly path: string) {
    this.lfs = new LfsStore(join(path, 'lfs/objects'));
    this.sharedPack = new SharedPack(join(path, 'shared'), (args, call) => this.git(args, call));
  }

  /** Fetches the remote's branches and tags, and also `extraRefs`, and returns them. */
  async update(remote: Remote, extraRefs: string[], signal: AbortSignal): Promise<Refs> {
    const refs = new Map(await this.fetch(remote, PUBLISHED, signal));
    // A fork's commits can be of any size, so they are fetched in a queue of their own.
    for (const ref of extraRefs)
      for (const [name, id] of await this.fetch(remote, [ref], signal)) refs.set(name, id);
    return refs;
  }

  /** Packs what a repository with the commits `have` lacks of the history of `wanted`. */
  async pack(wanted: string[], have: string[], signal: AbortSignal): Promise<Pack> {
    const file = this.scratchFile();
    const remove = (): Promise<void> => rm(file, { force: true });
    const present = new Set(have);
    const lacking = wanted.filter((id) => !present.has(id));
    if (lacking.length === 0) return { read: null, [Symbol.asyncDispose]: remove };
    const unknown = have.length > 0 ? await this.missing(have, signal) : new Set();
    const input = lines([...lacking, ...[...present.difference(unknown)].map((id) => `^${id}`)]);
    try {
      const args = [
        'pack-objects',
        '--quiet',
        '--revs',
        '--thin',
        '--delta-base-offset',
        '--stdout',
      ];
      await this.git(args, { input, outputFile: file, signal });
      const isEmpty = (await stat(file)).size <= EMPTY_PACK_BYTES;
      return { read: isEmpty ? null : () => createReadStream(file), [Symbol.asyncDispose]: remove };
    } catch (error) {
      await remove();
      throw error;
    }
  }

  /**
   * Lets git repack and prune, and renews the shared pack. A fetch does neither, so that no Ticket
   * waits for it. Git prunes only what has been unreachable for two weeks, so this is safe beside
   * a fetch.
   */
  async maintain(signal: AbortSignal): Promise<void> {
    if (!this.exists) return;
    await this.writing(() => this.git(['gc', '--auto', '--quiet'], { signal }), signal);
    await this.sharedPack.renew(await this.list(PUBLISHED, signal), signal);
  }

  /**
   * Lists the remote's current branches. It transfers no objects, and uses none of the API's quota.
   */
  async branches(remote: Remote, signal: AbortSignal): Promise<Map<string, string>> {
    await mkdir(this.path, { recursive: true });
    const listing = await this.git(['ls-remote', '--heads', '--', remote.url], { remote, signal });
    return branchesIn(parseRefs(listing));
  }

  /** Fetches commits that may be on no branch, and returns those that the remote still has. */
  async find(remote: Remote, ids: string[], signal: AbortSignal): Promise<string[]> {
    for (const id of await this.missing(ids, signal))
      await this.writing(
        () => this.git([...FETCH, '--', remote.url, id], { remote, signal }),
        signal,
      ).catch((error: unknown) => {
        if (!(error instanceof GitError) || error.transient) throw error;
      });
    const lost = await this.missing(ids, signal);
    return ids.filter((id) => !lost.has(id));
  }

  async unbundle(bundle: Buffer, signal: AbortSignal): Promise<void> {
    const file = this.scratchFile();
    await writeFile(file, bundle);
    await this.git(['bundle', 'unbundle', file], { signal }).finally(() =>
      rm(file, { force: true }),
    );
  }

  /**
   * Lists the files under `paths` in which `commit` differs from both its base and the branch's
   * tip.
   */
  async changedIn(
    paths: string[],
    { commit, base, tip }: { commit: string; base: string; tip: string | null },
    signal: AbortSignal,
  ): Promise<string[]> {
    if (paths.length === 0) return [];
    const differing = async (...range: string[]): Promise<string[]> =>
      (
        await this.git(['diff', '--name-only', '--no-renames', '-z', ...range, '--', ...paths], {
          signal,
        })
      )
        .split('\0')
        .filter(Boolean);
    const changed = await differing(`${base}...${commit}`);
    const sinceTip = tip && changed.length > 0 ? await differing(tip, commit) : changed;
    return changed.filter((file) => sinceTip.includes(file));
  }

  async missing(ids: string[], signal: AbortSignal): Promise<Set<string>> {
    if (!this.exists) return new Set(ids);
    return parseMissing(
      await this.git(['cat-file', '--batch-check'], { input: lines(ids), signal }),
    );
  }

  /**
   * Pushes only commits that build on `expected`, and only if the branch is still there. So a push
   * discards no commit, and restores none that was just removed. Returns false if the branch has
   * moved.
   */
  async push(
    remote: Remote,
    { commit, branch, expected }: { commit: string; branch: string; expected: string | null },
    signal: AbortSignal,
  ): Promise<boolean> {
    if (expected && (await this.git(['rev-list', '-n1', expected, `^${commit}`], { signal })))
      throw new Error(`HEAD lacks commits of ${branch}.`);
    const ref = `refs/heads/${branch}`;
    const lease = `--force-with-lease=${ref}:${expected ?? ''}`;
    try {
      await this.git(['push', '--porcelain', lease, '--', remote.url, `${commit}:${ref}`], {
        remote,
        signal,
      });
      return true;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const [, verdict, reason] = /^!\t[^\t]+\t\[(.+?)\] (.*)/m.exec(error.output) ?? [];
      if (verdict === 'rejected') return false;
      if (!reason) throw error;
      // The branch may have moved between the server's listing of the refs and the update.
      const tip = (await this.branches(remote, signal)).get(branch) ?? null;
      if (tip !== expected) return false;
      throw new PushRefused(`The remote refused the push ${reason}.\n${error.message}`);
    }
  }

  /**
   * Returns a file's text or a folder's entries. Returns null if the path is missing, or the file
   * is over a megabyte.
   */
  async show(branch: string, path: string, signal: AbortSignal): Promise<string | null> {
    const name = `refs/heads/${branch}:${path}`;
    const size = await this.git(['cat-file', '--batch-check=%(objectsize)'], {
      input: `${name}\n`,
      signal,
    });
    return Number(size) <= 2 ** 20 ? this.git(['show', '--no-textconv', name], { signal }) : null;
  }

  get exists(): boolean {
    return existsSync(join(this.path, 'HEAD'));
  }

  /** Callers who wait together share one fetch, so none waits for more than two. */
  private fetch(remote: Remote, patterns: string[], signal: AbortSignal): Promise<Refs> {
    const key = patterns.join(' ');
    const queue = this.fetches.get(key) ?? { oneAtATime: pLimit(1), begun: 0, last: null };
    this.fetches.set(key, queue);
    const begunBefore = queue.begun;
    return queue.oneAtATime(async () => {
      try {
        if (queue.last && queue.last.number > begunBefore) return queue.last.refs;
        const number = (queue.begun += 1);
        const args = [
          ...FETCH,
          '--prune',
          '--',
          remote.url,
          ...patterns.map((ref) => `+${ref}:${ref}`),
        ];
        await this.writing(() => this.git(args, { remote, signal }), signal);
        queue.last = { number, refs: await this.list(patterns, signal) };
        return queue.last.refs;
      } finally {
        if (queue.oneAtATime.pendingCount === 0) this.fetches.delete(key);
      }
    });
  }

  private async list(patterns: string[], signal: AbortSignal): Promise<Refs> {
    const prefixes = patterns.map((pattern) => pattern.replace(/\*$/, ''));
    return parseRefs(await this.git(['for-each-ref', LIST_REFS, ...prefixes], { signal }));
  }

  /** Runs a git command that takes locks. The mirror is made first if it is missing. */
  private async writing(work: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.writers += 1;
    try {
      if (this.writers === 1) this.cleaned = this.repair();
      await this.cleaned;
      await work();
    } finally {
      this.writers -= 1;
    }
  }

  /** Other writers wait for this too, so it does not end with the signal of the first. */
  private async repair(): Promise<void> {
    const isMade = this.isMade && this.exists;
    await mkdir(this.path, { recursive: true });
    await this.removeLeftovers();
    if (isMade) return;
    this.isMade = false;
    await this.git(['init', '--quiet', '--bare'], { signal: AbortSignal.timeout(INIT_MS) });
    this.isMade = true;
  }

  /**
   * No writer is running, so any lock found here is from a killed git, and would block every fetch.
   * Scratch files stay in use between fetches, so only those of an earlier process are removed.
   */
  private async removeLeftovers(): Promise<void> {
    const leftovers = ['*.lock', 'refs/**/*.lock', ...(this.used ? [] : ['*.bundle', '*.scratch'])];
    this.used = true;
    for await (const left of glob(leftovers, { cwd: this.path }))
      if (!left.startsWith(PROCESS)) await rm(join(this.path, left), { force: true });
  }

  /**
   * Names a temporary file that no sandbox can see. If this process does not remove it, the next
   * one does.
   */
  scratchFile(): string {
    return join(this.path, `${PROCESS}-${randomUUID()}.scratch`);
  }

  async git(args: string[], call: GitCall): Promise<string> {
    const { remote, input = '', outputFile, mayFindNothing, signal } = call;
    // The credential is passed in the environment, for this one URL. It never appears in a file,
    // the process list or a redirect.
    const config = [
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', '60'],
      ['gc.autoDetach', 'false'],
      // A fetch may meet the locks of another fetch, or of `gc`, which are held for a moment.
      ['core.filesRefLockTimeout', '10000'],
      ['core.packedRefsTimeout', '10000'],
      ...(remote?.authorization
        ? [
            [`http.${remote.url}.extraHeader`, `Authorization: ${remote.authorization}`],
            ['http.followRedirects', 'false'],
          ]
        : []),
    ];
    const env: NodeJS.ProcessEnv = {
      ...GIT_ENV,
      ...call.env,
      ...(remote && (await networkEnvironment(remote.url, this.path))),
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

    const options = { cwd: this.path, env, input, cancelSignal: signal, reject: false } as const;
    const {
      failed,
      exitCode,
      stdout = '',
      stderr,
      shortMessage,
    } = await (outputFile
      ? execa('git', args, { ...options, stdout: { file: outputFile }, buffer: { stdout: false } })
      : execa('git', args, options));
    signal.throwIfAborted();
    if (failed && !(mayFindNothing && exitCode === 1))
      throw new GitError(explainNetworkFailure(stderr || String(shortMessage)), stdout);
    return stdout;
  }
}

export interface Origin {
  mirror: Mirror;
  /** This is called for each use, since a credential may have expired. */
  remote: () => Promise<Remote>;
}
