import type { ServiceConfig } from '#service';
import type { GitHubConfig } from '#sources';

export const ENGINE_CONFIG = Symbol('engine config');

export interface EngineConfig extends ServiceConfig, GitHubConfig {
  adminToken: string;
  sweepMs: number;
}
