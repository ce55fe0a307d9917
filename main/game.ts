export { task, type Task } from './features/game/task.js';
