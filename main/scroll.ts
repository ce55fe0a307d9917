export type { Drive, Trigger } from './api/types.js';
export { inView, type InViewOptions } from './features/scroll/in-view.js';
export { pin, type PinOptions } from './features/scroll/pin.js';
export { scroll, type ScrollOptions } from './features/scroll/scroll.js';
