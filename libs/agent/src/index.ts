/** The model runtime, behind an interface small enough to put another one behind. */
export { connectModel, ModelError, type Model, type ModelAccess } from './model.js';
export * from './summary.js';
export * from './tool.js';
export * from './turn.js';
