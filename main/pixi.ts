export { pixiAdapter } from './adapters/pixi.js';
