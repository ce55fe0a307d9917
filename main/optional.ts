import type { Entrances } from './runs/entrances.js';
import type { Springs } from './runs/springs.js';

/** Page-side code that only one builder needs. That builder puts it here, so other apps do not ship it. */
export const optional: { Entrances?: typeof Entrances; springs?: Springs } = {};
