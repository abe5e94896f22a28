/**
 * These exports read the environment, for commands that should not wait for a service's libraries
 * to load.
 */
export { CLOUD_VARIABLES } from './cloud-credentials.js';
export * from './config.js';
export { optional, readEnvironment, required, type Values, type Variable } from '#contracts';
export { readPlatformsEnvironment } from '#platforms';
export * from './network/certificates.js';
export * from './network/network.js';
export * from './network/proxies.js';
