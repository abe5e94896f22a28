import type { Forge, PullRequests, Repository } from '../contract/forge.js';
import { parseRepository } from '../contract/repository-ref.js';
import type { Reviews } from '../contract/reviews.js';
import { repositoryUnder } from '../forges/remotes.js';
import type { GiteaApi } from './api/api.js';
import { GiteaReviews } from './pulls/reviews.js';
import { readRepository } from './repository.js';
import { giteaSettings } from './settings.js';

/** Git passes on a server's reason for a refusal only as words. */
const REFUSALS: [pattern: RegExp, explanation: string][] = [
  [
    /is protected from unverified commit/,
    "the branch requires signed commits. A person must give Superagent a signing key, and add and verify it among the SSH keys of the agent's account.",
  ],
  [
    /is protected from changing file/,
    'a rule of the branch protects a file that was changed. A person must make that change, or lift the rule.',
  ],
  [
    /Not allowed to (force-)?push to protected branch/,
    "a rule protects the branch. A person must let the agent's account push to it.",
  ],
];

export class GiteaForge implements Forge {
  readonly source = 'gitea';
  /** Gitea and Forgejo each fall back on the last folder if their own has no workflows. */
  readonly workflowPaths = ['.gitea', '.forgejo', '.github'].flatMap((folder) => [
    `${folder}/workflows`,
    `${folder}/actions`,
  ]);
  readonly reviews: Reviews;

  constructor(
    private readonly api: GiteaApi,
    readonly pulls: PullRequests,
  ) {
    this.reviews = new GiteaReviews(api);
  }

  repository(name: string): Promise<Repository> {
    return readRepository(this.api, name);
  }

  repositoryAt(url: string, parent: string): string | null {
    const name = repositoryUnder(this.api.config.url, url, parseRepository(parent).name);
    return name && giteaSettings.nameOf(name);
  }

  explainRefusedPush(output: string): string | null {
    const [, explanation] = REFUSALS.find(([pattern]) => pattern.test(output)) ?? [];
    return explanation ? `Gitea refused the push, because ${explanation}` : null;
  }
}
