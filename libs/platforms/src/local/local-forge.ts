import { resolve } from 'node:path';
import { execa } from 'execa';
import { SetupError } from '#contracts';
import type { Forge, Repository } from '../contract/forge.js';

/**
 * Works on git repositories on this machine. Work starts from the checked-out branch, and ends as a
 * branch.
 */
export class LocalForge implements Forge {
  readonly source = 'local';
  readonly workflowPaths = [];
  readonly pulls = null;
  readonly reviews = null;

  async repository(path: string): Promise<Repository> {
    const { failed, stdout, stderr } = await execa(
      'git',
      ['-C', path, 'symbolic-ref', '--quiet', 'HEAD'],
      { reject: false },
    );
    if (failed)
      throw new SetupError(
        `${path} cannot be worked on: ${stderr || 'no branch is checked out there. Switch to the one to start from.'}`,
      );
    const committer = { name: 'superagent', email: 'superagent@localhost' };
    return {
      defaultBranch: stdout.replace('refs/heads/', ''),
      remote: { url: path, authorization: null },
      committer,
      cannotPush: null,
      isPublic: false,
    };
  }

  repositoryAt(url: string, parent: string): string | null {
    return /^\.{0,2}\//.test(url) ? resolve(parent, url) : null;
  }

  explainRefusedPush(): null {
    return null;
  }
}
