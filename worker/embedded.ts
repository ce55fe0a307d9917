// The engine as the script-tag build holds it: one copy, for a worker and for the page.
export { startInline } from './inline.js';
export { listen } from './listen.js';
