/**
 * The model runtime. Its interface is kept small so that the underlying library can be replaced.
 */
export type { ModelAccess } from './access.js';
export * from './choices.js';
export * from './complete.js';
export { EarlyCall } from './early-call.js';
export { ModelError, refusal } from './model-error.js';
export { connectModel, type Model } from './model.js';
export * from './relay.js';
export { ModelSetupError } from './route.js';
export * from './tool.js';
export * from './trial.js';
export * from './turn.js';
