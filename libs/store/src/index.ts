/** The Postgres schema, and the queries that more than one service runs. */
export * from './checkpoints.js';
export * from './database.js';
export * from './effects.js';
export * from './events.js';
export * from './inputs.js';
export * from './migrate.js';
export * from './pauses.js';
export * from './prompts.js';
export * from './replicas.js';
export * from './sessions.js';
export * from './settings.js';
export * from './spend.js';
export * from './streaks.js';
export * from './tables.js';
export * from './tickets.js';
export * from './triggers.js';
