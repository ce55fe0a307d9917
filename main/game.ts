export { chase, type ChaseOptions } from '../src/actions/chase.js';
export { drift, type DriftOptions } from '../src/actions/drift.js';
export { random } from '../src/actions/random.js';
export { createPool } from './features/game/create-pool.js';
export { emit, type EmitOptions } from './features/game/emit.js';
export { task, type Task } from './features/game/task.js';
export type { Pool, PoolRow } from './features/game/types.js';
export { punch, shake, type PunchOptions, type ShakeOptions } from './features/game/wobble.js';
