export { drawTo } from './features/svg/draw-to.js';
export { followPath } from './features/svg/follow-path.js';
export { morphTo } from './features/svg/morph-to.js';
