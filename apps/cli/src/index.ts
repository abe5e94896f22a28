/** Exports the parts that assemble a deployment, for tests that need one of their own. */
export * from './admin-client.js';
export * from './ask/follower.js';
export * from './local/bubblewrap.js';
export * from './local/postgres.js';
export * from './local/redis.js';
export * from './local/state-directory.js';
export * from './services.js';
export * from './set-up-store.js';
export * from './demo/index.js';
