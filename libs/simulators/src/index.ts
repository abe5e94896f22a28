/** Local stand-ins for GitHub and a model, for the demo and the tests. No service knows of them. */
export * from './github/person.js';
export * from './github/simulator.js';
export * from './model/chat.js';
export * from './model/messages.js';
export * from './model/script.js';
export * from './model/simulator.js';
export * from './sample-shop.js';
