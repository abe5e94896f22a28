import { SetupError, type Log, type RateLimits, type Secrets } from '#contracts';
import type { Forge } from './forge.js';
import { GitHubApi } from './github/api/api.js';
import type { GitHubConfig } from './github/api/config.js';
import { connectGitHub } from './github/github.js';
import { LocalForge } from './local/local-forge.js';
import { LocalSource } from './local/local-source.js';
import type { Source } from './source.js';

export interface PlatformsConfig {
  /** Null for a deployment that works on local repositories alone. */
  github: GitHubConfig | null;
}

/** What a service shares with its platforms. A one-off check, with no store, goes without. */
export interface Shared {
  limits: RateLimits;
  /** Is told of each token that is made. */
  secrets: Secrets;
}

interface Platform {
  source: Source;
  forge: Forge;
}

/** Finds the Source of a Thread, and the Forge of a repository. One Ticket can use two platforms. */
export class Platforms {
  private constructor(private readonly connected: Map<string, Platform>) {}

  static async connect(
    { github }: PlatformsConfig,
    log: Log,
    shared: Shared | null = null,
  ): Promise<Platforms> {
    const connected = new Map<string, Platform>([
      ['local', { source: new LocalSource(), forge: new LocalForge() }],
    ]);
    if (github) connected.set('github', await connectGitHub(new GitHubApi(github, shared), log));
    return new Platforms(connected);
  }

  get sources(): [name: string, source: Source][] {
    return [...this.connected].map(([name, { source }]) => [name, source]);
  }

  source(name: string): Source {
    return this.named(name).source;
  }

  /** A local repository is named by its absolute path. */
  forge(repository: string): Forge {
    return this.named(repository.startsWith('/') ? 'local' : 'github').forge;
  }

  private named(name: string): Platform {
    const platform = this.connected.get(name);
    if (!platform) throw new SetupError(`This process is not connected to ${name}.`);
    return platform;
  }
}
