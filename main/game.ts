export { task } from './features/game/task.js';
