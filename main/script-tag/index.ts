// The members of the global `Tickwright`: every entry that needs no framework and no worker of the app's own.
export * from '../game.js';
export * from '../gestures.js';
export * from '../index.js';
export * from '../layout.js';
export * from '../pixi.js';
export * from '../scroll.js';
export * from '../svg.js';
export * from '../text.js';
export * from '../three.js';
export { followPath } from './follow-path.js';
