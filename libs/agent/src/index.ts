/** The model runtime, behind an interface small enough to put another one behind. */
export * from './complete.js';
export * from './model-error.js';
export { connectModel, type Model, type ModelAccess } from './model.js';
export * from './tool.js';
export * from './turn.js';
export * from './relay.js';
