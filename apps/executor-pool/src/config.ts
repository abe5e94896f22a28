import type { ModelAccess } from '#agent';
import type { ServiceConfig } from '#service';
import type { PlatformsConfig } from '#platforms';
import type { SandboxChoice } from '#workspace';

export const POOL_CONFIG = Symbol('executor pool config');

export interface ExecutorPoolConfig extends ServiceConfig, PlatformsConfig, ModelAccess {
  stateDirectory: string;
  replica: string;
  /**
   * The replica runs only the repositories pinned to this pool. With null, it runs those that are
   * not pinned.
   */
  pool: string | null;
  leaseMs: number;
  drainMs: number;
  headStartMs: number;
  sandbox: SandboxChoice['wanted'];
  bubblewrap: string;
  sidecarSocket: string;
  /** This is `auto`, `off` or a path. */
  cgroup: string;
  signingKey: { privateKey: string } | undefined;
  /** The secrets that the settings name for `setup` are looked up here. */
  env: NodeJS.ProcessEnv;
}
