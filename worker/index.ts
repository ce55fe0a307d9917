export { defineAction, type ActionDefinition } from '../src/actions/custom.js';
export type { Scheduler } from '../src/engine/scheduler.js';
export { serve, type ServeOptions } from './serve.js';
