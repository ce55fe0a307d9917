export type { PresenceOptions } from './bindings/options.js';
export { useLayout } from './bindings/svelte/use-layout.js';
export { usePresence } from './bindings/svelte/use-presence.js';
export { useScope } from './bindings/svelte/use-scope.js';
