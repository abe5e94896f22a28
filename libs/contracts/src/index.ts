/**
 * This library has the types that cross a process boundary or are stored, and the errors that every
 * part knows.
 */
export * from './api.js';
export * from './checks.js';
export * from './commands.js';
export * from './complaints.js';
export * from './edits.js';
export * from './environment.js';
export * from './errors.js';
export * from './history.js';
export * from './hosts.js';
export * from './jobs.js';
export * from './lessons.js';
export * from './log.js';
export * from './rate-limits.js';
export * from './reviews.js';
export * from './secrets.js';
export * from './settings/settings.js';
export * from './signing-key.js';
export * from './source-memory.js';
export * from './text.js';
export * from './views/access.js';
export * from './views/lessons.js';
export * from './views/operations.js';
export * from './views/records.js';
export * from './views/set-up.js';
export * from './views/schedules.js';
export * from './views/settings.js';
export * from './views/tickets.js';
export * from './views/trial.js';
