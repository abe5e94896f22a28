import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import type { Request, Response } from 'express';

const ENV = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

export interface NewCommit {
  ref: string;
  /** The parent. None makes a first commit. */
  from: string | null;
  author: string;
  message: string;
}

/** A real repository. Its methods block, so each of the simulator's requests is atomic. */
export class BareRepository {
  constructor(
    readonly path: string,
    defaultBranch: string,
  ) {
    mkdirSync(path, { recursive: true });
    this.run('init', '--bare', `--initial-branch=${defaultBranch}`);
  }

  run(...args: string[]): string {
    return execaSync('git', args, {
      cwd: this.path,
      env: ENV,
      stripFinalNewline: args[0] !== 'show',
    }).stdout;
  }

  resolve(revision: string): string | null {
    return (
      execaSync('git', ['rev-parse', '--verify', '--quiet', '--end-of-options', revision], {
        cwd: this.path,
        env: ENV,
        reject: false,
      }).stdout || null
    );
  }

  commit(commit: NewCommit, files: Record<string, string>): string {
    return this.inClone(commit, (git, clone) => {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(clone, path)), { recursive: true });
        writeFileSync(join(clone, path), content);
      }
      git('add', '--all');
    });
  }

  mergesCleanly(base: string, head: string): boolean {
    const options = { cwd: this.path, env: ENV, reject: false };
    return !execaSync('git', ['merge-tree', '--write-tree', base, head], options).failed;
  }

  /** Throws on a conflict. */
  merge(commit: NewCommit, head: string, { squash }: { squash: boolean }): string {
    return this.inClone(commit, (git) =>
      git('merge', '--no-commit', squash ? '--squash' : '--no-ff', head),
    );
  }

  /** Git's own smart HTTP server, as a CGI program. */
  async serve(
    request: Request,
    response: Response,
    { path, user }: { path: string; user: string },
  ): Promise<void> {
    const env = {
      ...ENV,
      GIT_PROJECT_ROOT: this.path,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: path,
      REQUEST_METHOD: request.method,
      QUERY_STRING: request.originalUrl.split('?')[1] ?? '',
      CONTENT_TYPE: request.get('content-type') ?? '',
      HTTP_CONTENT_ENCODING: request.get('content-encoding') ?? '',
      GIT_PROTOCOL: request.get('git-protocol') ?? '',
      REMOTE_USER: user,
    };
    const input = Buffer.concat(await request.toArray());
    const reply = Buffer.from(
      (
        await execa('git', ['http-backend'], {
          env,
          input,
          encoding: 'buffer',
          stripFinalNewline: false,
          reject: false,
        })
      ).stdout,
    );
    const split = reply.indexOf('\r\n\r\n');
    for (const [, name = '', value = ''] of reply
      .toString('utf8', 0, split)
      .matchAll(/^([\w-]+): (.*)$/gm)) {
      if (name === 'Status') response.status(parseInt(value));
      else response.setHeader(name, value);
    }
    response.end(reply.subarray(split + 4));
  }

  private inClone(
    { ref, from, author, message }: NewCommit,
    stage: (git: (...args: string[]) => string, clone: string) => unknown,
  ): string {
    const clone = mkdtempSync(`${this.path}.clone-`);
    const identity = ['-c', `user.name=${author}`, '-c', `user.email=${author}@example.com`];
    const git = (...args: string[]): string =>
      execaSync('git', [...identity, ...args], { cwd: clone, env: ENV }).stdout;
    try {
      git('clone', '--shared', '--no-checkout', this.path, '.');
      if (from) git('checkout', '--detach', this.run('rev-parse', from));
      stage(git, clone);
      git('commit', '--allow-empty', '--message', message);
      git('push', 'origin', `HEAD:${ref}`);
      return git('rev-parse', 'HEAD');
    } finally {
      rmSync(clone, { recursive: true, force: true });
    }
  }
}
