export { Presence, type PresenceProps } from './bindings/presence.js';
export { useLayout } from './bindings/use-layout.js';
export { useScope } from './bindings/use-scope.js';
