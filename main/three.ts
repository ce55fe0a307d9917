export { threeAdapter } from './adapters/three.js';
export { bindInstances } from './adapters/three-instances.js';
export type { RowBinding, RowSource } from './adapters/row-source.js';
