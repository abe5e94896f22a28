import { SetupError, type Log } from '#contracts';
import type { Forge } from './forge.js';
import type { GitHubConfig } from './github/client.js';
import { connectGitHub } from './github/github.js';
import { LocalForge } from './local/local-forge.js';
import { LocalSource } from './local/local-source.js';
import type { Source } from './source.js';

export interface PlatformsConfig {
  /** Null for a deployment that works on local repositories alone. */
  github: GitHubConfig | null;
}

interface Platform {
  source: Source;
  forge: Forge;
}

/** Finds the Source of a Thread, and the Forge of a repository. One Ticket can use two platforms. */
export class Platforms {
  private constructor(private readonly connected: Map<string, Platform>) {}

  static async connect({ github }: PlatformsConfig, log: Log): Promise<Platforms> {
    const connected = new Map<string, Platform>([
      ['local', { source: new LocalSource(), forge: new LocalForge() }],
    ]);
    if (github) connected.set('github', await connectGitHub(github, log));
    return new Platforms(connected);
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
