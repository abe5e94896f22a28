/** Reading the environment, for commands that should not wait for a service's libraries to load. */
export * from './config.js';
export * from './environment.js';
