export type { DragOptions } from './features/gestures/drag-options.js';
export { drag } from './features/gestures/drag.js';
export { hover, press } from './features/gestures/hover-press.js';
