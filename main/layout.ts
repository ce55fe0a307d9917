export { animateLayout } from './features/layout/animate-layout.js';
export { captureLayout, type LayoutSnapshot } from './features/layout/capture.js';
export type { LayoutOptions } from './features/layout/timing.js';
