import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { listensTo, type Settings } from '#contracts';
import { Platforms } from '#sources';
import { Mirror, type Origin, type Resolver } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';

/** A folder name for a repository, which may itself be a path. */
export function folderOf(repository: string): string {
  const name = repository.startsWith('/') ? repository : repository.toLowerCase();
  return `${basename(name).replace(/\W/g, '-')}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}

/** This replica's mirrors, one for each repository. */
@Injectable()
export class Origins {
  private readonly mirrors = new Map<string, Mirror>();

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly platforms: Platforms,
  ) {}

  of(repository: string): Origin {
    const path = join(this.config.stateDirectory, 'mirrors', `${folderOf(repository)}.git`);
    const mirror = this.mirrors.get(path) ?? new Mirror(path);
    this.mirrors.set(path, mirror);
    return {
      mirror,
      remote: async () => (await this.platforms.forge(repository).repository(repository)).remote,
    };
  }

  /** Only configured repositories: a .gitmodules file must not be able to aim the token anywhere else. */
  submodulesOf(parent: string, settings: Settings): Resolver {
    return (url) => {
      const name = this.platforms.forge(parent).repositoryAt(url, parent);
      return name && listensTo(settings, name)
        ? { origin: this.of(name), resolve: this.submodulesOf(name, settings) }
        : null;
    };
  }
}
