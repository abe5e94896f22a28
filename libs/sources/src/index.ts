/** The only code that knows a platform's shapes. Everything else sees a Source and a Forge. */
export * from './feishu/webhook.js';
export * from './forge.js';
export * from './github/set-up/manifest.js';
export * from './github/webhook.js';
export * from './local/requests.js';
export * from './platforms.js';
export * from './polling.js';
export * from './scopes.js';
export * from './source.js';
