export type { Action } from '../src/actions/action.js';
export type { Point } from '../src/actions/axes.js';
export {
  follow,
  lookAt,
  orbitCamera,
  type FollowOptions,
  type OrbitOptions,
} from '../src/actions/camera.js';
export {
  delay,
  repeat,
  repeatForever,
  reverseTime,
  sequence,
  spawn,
  speed,
  yoyo,
} from '../src/actions/compose.js';
export { ease, type Easing } from '../src/actions/ease.js';
export { glide, type GlideOptions } from '../src/actions/glide.js';
export {
  callFunc,
  flipX,
  flipY,
  hide,
  label,
  place,
  removeSelf,
  show,
  toggleVisibility,
} from '../src/actions/instant.js';
export { keyframes, type KeyframesOptions } from './features/from/keyframes.js';
export {
  blink,
  fadeIn,
  fadeOut,
  fadeTo,
  frames,
  tintBy,
  tintTo,
  type Color,
} from '../src/actions/look.js';
export {
  bezierBy,
  bezierTo,
  cardinalSplineBy,
  cardinalSplineTo,
  catmullRomBy,
  catmullRomTo,
  jumpBy,
  jumpTo,
  moveBy,
  moveTo,
} from '../src/actions/move.js';
export { followPath } from '../src/actions/path.js';
export { perRow, type PerRow } from '../src/actions/per-row.js';
export { orientTo, transformTo } from '../src/actions/pose.js';
export { assign, by, to, tween } from '../src/actions/property.js';
export { reverse } from '../src/actions/reverse.js';
export type { SpringOptions } from '../src/actions/spring.js';
export { targeted } from '../src/actions/targeted.js';
export { timeline } from '../src/actions/timeline.js';
export { rotateBy, rotateTo, scaleBy, scaleTo, skewBy, skewTo } from '../src/actions/transform.js';
export type { Channel } from '../src/channels.js';
export { staggerFrom } from './api/stagger.js';
export type {
  Batch,
  BatchView,
  Binding,
  Playback,
  Row,
  RunOptions,
  Runtime,
  RuntimeOptions,
  ScheduleOptions,
  Scope,
  SharedBatch,
  Stats,
  Target,
  Timer,
  Values,
} from './api/types.js';
export { createRuntime } from './create-runtime.js';
export { attachBatch } from './features/batch/attach-batch.js';
export { fromTo } from './features/from/from-to.js';
export { enter, from } from './features/from/from.js';
export { startStyle } from './features/from/start-style.js';
export { springTo } from './features/springs/spring-to.js';
export type { Adapter, Changed, FrameValues } from './kernel/targets/adapter.js';
