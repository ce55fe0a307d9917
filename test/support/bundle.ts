// In Node tests, `new URL('./game.worker.js', import.meta.url)` already names a bundle of
// game.worker.ts. `bundleForNode` is for entries whose path is computed.
export { bundleForNode } from '../../scripts/node-workers.mjs';
