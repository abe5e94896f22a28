import type { ModelAccess } from '#agent';
import type { ServiceConfig } from '#service';
import type { GitHubConfig } from '#sources';

export const POOL_CONFIG = Symbol('executor pool config');

export interface ExecutorPoolConfig extends ServiceConfig, GitHubConfig, ModelAccess {
  stateDirectory: string;
  replica: string;
  leaseMs: number;
}
