export { threeAdapter } from './adapters/three.js';
