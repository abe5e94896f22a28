import { SetupError, type Log, type RateLimits, type ReplyCache, type Secrets } from '#contracts';
import type { ConnectedPlatform } from '../contract/definition.js';
import type { Forge } from '../contract/forge.js';
import type { Source } from '../contract/source.js';
import { PLATFORMS, platformNamed, platformOf } from './definitions.js';
import { configOf, howToConnect, type PlatformsConfig } from './environment.js';
import { listensTo } from './settings.js';

/** What a service shares with its platforms. A one-off check has no store, and goes without. */
export interface Shared {
  limits: (source: string) => RateLimits;
  replies?: (source: string) => ReplyCache;
  secrets: Secrets;
}

/** Finds the Source of a Thread, and the Forge of a repository. One Ticket can use two platforms. */
export class Platforms {
  private constructor(private readonly connected: Map<string, ConnectedPlatform>) {}

  static async connect(
    config: PlatformsConfig,
    log: Log,
    shared: Shared | null = null,
  ): Promise<Platforms> {
    const connected = new Map<string, ConnectedPlatform>();
    const platforms = new Platforms(connected);
    const peers = { source: (name: string) => platforms.source(name), listensTo };
    for (const platform of PLATFORMS) {
      const own = configOf(platform, config);
      const state = shared && {
        secrets: shared.secrets,
        limits: shared.limits(platform.name),
        replies: shared.replies?.(platform.name),
      };
      if (own) connected.set(platform.name, await platform.connect(own, log, state, peers));
    }
    return platforms;
  }

  get sources(): [name: string, source: Source][] {
    return [...this.connected].map(([name, { source }]) => [name, source]);
  }

  source(name: string): Source {
    return this.part(name, 'source');
  }

  forge(repository: string): Forge {
    return this.part(platformOf(repository).name, 'forge');
  }

  private part<Part extends keyof ConnectedPlatform>(
    name: string,
    part: Part,
  ): NonNullable<ConnectedPlatform[Part]> {
    const found = this.connected.get(name)?.[part];
    if (found) return found;
    const platform = platformNamed(name);
    throw new SetupError(platform ? howToConnect(platform) : `This release does not know ${name}.`);
  }
}
