export type { PresenceOptions } from './bindings/options.js';
export { useLayout } from './bindings/vue/use-layout.js';
export { usePresence } from './bindings/vue/use-presence.js';
export { useScope } from './bindings/vue/use-scope.js';
