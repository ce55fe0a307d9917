export { pixiAdapter } from './adapters/pixi.js';
export { bindParticles, type BindParticlesOptions } from './adapters/pixi-particles.js';
export type { RowBinding, RowSource } from './adapters/row-source.js';
