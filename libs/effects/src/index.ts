/** The one worker behind every kind of Effect. A kind supplies only its action. */
export * from './action.js';
export * from './effect-workers.js';
export * from './renewal.js';
