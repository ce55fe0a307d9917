// In tests, `new URL('./game.worker.js', import.meta.url)` already names a bundle of
// game.worker.ts. `bundleForNode` is for entries whose path is computed.
export { bundleForNode } from '../../scripts/test-workers.mjs';
