'use client';

export { Presence, type PresenceProps } from './bindings/react/presence.js';
export { useLayout } from './bindings/react/use-layout.js';
export { useScope } from './bindings/react/use-scope.js';
