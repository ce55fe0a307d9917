export { drawTo } from './features/svg/draw-to.js';
export { morphTo } from './features/svg/morph-to.js';
