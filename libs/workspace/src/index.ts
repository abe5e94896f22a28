/** A Ticket's directory, the sandbox that is the only way into it, and the host's own git. */
export * from './checkout.js';
export * from './directory.js';
export * from './mirror.js';
export * from './output.js';
export * from './sandboxes/none.js';
export * from './sandboxes/sandbox.js';
export * from './tether.js';
