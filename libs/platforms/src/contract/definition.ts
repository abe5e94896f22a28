import type { Log, RateLimits, ReplyCache, Secrets, Settings, Variable } from '#contracts';
import type { Forge } from './forge.js';
import type { Scopes } from './scopes.js';
import type { PlatformSetUp } from './set-up.js';
import type { SettingsPart } from './settings.js';
import type { Source } from './source.js';
import type { Webhook } from './webhook.js';

/** How a platform is configured by environment variables. */
export interface PlatformEnvironment<Config> {
  /** All of them, so that the secret ones can be kept out of logs and sandboxes. */
  variables: Record<string, Variable<unknown>>;
  /** The platform is on when any of these is set. */
  enabledBy: Variable<unknown>[];
  /** The address that `doctor` tries to reach through the proxy. */
  address: Variable<string>;
  /** Names the variables that connect it, such as "A_URL and A_TOKEN". */
  needs: string;
  /** Throws a `SetupError` that names each variable that is missing or wrong. */
  read(env: NodeJS.ProcessEnv): Config;
}

/** What a service shares with a platform. A one-off check has no store, and goes without. */
export interface SharedState {
  limits: RateLimits;
  /** Only the service that polls has one. */
  replies?: ReplyCache;
  /** A platform adds each token that it makes, so that the token is redacted. */
  secrets: Secrets;
}

/** Lets one platform act through the others. Use it only once all of them are connected. */
export interface Peers {
  source(name: string): Source;
  /** Says whether any Source has this repository. */
  listensTo(settings: Settings, repository: string): boolean;
}

export interface ConnectedPlatform {
  source: Source;
  /** A chat has no repositories, and so no Forge. */
  forge?: Forge;
}

/** The issue or pull request that a link points at. */
export interface LinkTarget {
  /** As `formatRepository` writes it. */
  repository: string;
  number: number;
  /** Set for a pull request, on a forge that numbers those apart from issues. */
  sign?: '!';
  /** The platform's id of the comment or review, if the link points at one. */
  post: string | null;
}

/** What a chat's link says. One that is only an opaque token says neither of these. */
export interface ChatLinkTarget {
  source: string;
  /** The `url` that the chat's Threads and Triggers have. */
  chatUrl: string | null;
  /** The platform's id of the message. */
  post: string | null;
}

/**
 * Everything that the rest of Superagent knows about one platform. Every process loads every
 * definition, so a definition imports its client only inside `connect`.
 */
export interface PlatformDefinition<Config extends object = object> {
  /** It is in stored ids, setting keys, routes and repositories' prefixes, so it can never change. */
  name: string;
  title: { en: string; zh: string };
  kind: 'forge' | 'chat' | 'schedule' | 'local';
  /** A platform with no variables is always on. */
  environment?: PlatformEnvironment<Config>;
  settings: {
    sources: SettingsPart;
    policy?: SettingsPart;
    /**
     * The fields of `policy` that say who is listed, with defaults that list nobody. A repository's
     * own allowlist gives them again. Without them, nobody here can be on one.
     */
    ownAllowlist?: SettingsPart;
  };
  scopes: Scopes;
  webhook?: Webhook<Config>;
  setUp?: PlatformSetUp;
  /** A chat says what its groups' ids look like, so that a setting can name one as `name:id`. */
  chatId?: { pattern: RegExp; example: string };
  /** Its own command-line client. That is blocked by default, since the Executor has host tools instead. */
  command?: string;
  /** Describes the platform's request quota, if it reports one. That becomes a metric. */
  quota?: string;
  /** Set for a forge whose repositories may be in nested groups, as in `group/subgroup/name`. */
  hasNestedGroups?: true;
  /**
   * Goes by the link's path alone, since a server may be known under several host names. It gives a
   * list if the path can be read in several ways.
   */
  locate?(link: URL): LinkTarget | LinkTarget[] | null;
  locateInChat?(link: URL): ChatLinkTarget | null;
  connect(
    config: Config,
    log: Log,
    shared: SharedState | null,
    peers: Peers,
  ): Promise<ConnectedPlatform>;
}

/** Checks a definition, and infers its `Config` from `environment.read`. */
export function definePlatform<Config extends object>(
  definition: PlatformDefinition<Config>,
): PlatformDefinition<Config> {
  return definition;
}
