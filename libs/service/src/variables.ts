/**
 * These exports read the environment, for commands that should not wait for a service's libraries
 * to load.
 */
export * from './environment/catalogue.js';
export { CLOUD_VARIABLES } from './environment/cloud-credentials.js';
export * from './environment/config.js';
export { modelVariables, readProviderVariables } from './environment/models.js';
export { optional, readEnvironment, required, type Values, type Variable } from '#contracts';
export { readPlatformsEnvironment } from '#platforms';
export * from './network/certificates.js';
export * from './network/network.js';
export * from './network/proxies.js';
