import type { AnimatedSprite, Container, Particle } from 'pixi.js';
import { DEGREES_PER_RADIAN, RADIANS_PER_DEGREE, readNumber, writeNumber } from './properties.js';
import type { Adapter, Changed, FrameValues } from '../kernel/targets/adapter.js';

type PixiObject = Container | Particle;

// Objects are told apart by shape, so this file loads no Pixi code and serves any copy of it.
function isContainer(target: object): target is Container {
  return (target as Partial<Container>).groupTransform !== undefined;
}

function isParticle(target: object): target is Particle {
  return 'anchorX' in target && 'texture' in target && 'tint' in target && 'color' in target;
}

function hasFrames(target: PixiObject): target is AnimatedSprite {
  return 'gotoAndStop' in target;
}

function readContainer(container: Container, channel: string): number | undefined {
  switch (channel) {
    case 'scaleX':
      return container.scale.x;
    case 'scaleY':
      return container.scale.y;
    case 'skewX':
      return container.skew.x * DEGREES_PER_RADIAN;
    case 'skewY':
      return container.skew.y * DEGREES_PER_RADIAN;
    case 'visible':
      return container.visible ? 1 : 0;
    default:
      return readNumber(container, channel);
  }
}

function readFrame(target: PixiObject): number {
  const frame = hasFrames(target) ? target.currentFrame : readNumber(target, 'frame');
  if (frame !== undefined) return frame;
  // `undefined` would start the channel from its default, and the run would show nothing.
  throw new TypeError('pixiAdapter: the target has no "frame". Use an AnimatedSprite.');
}

function read(target: PixiObject, channel: string): number | undefined {
  switch (channel) {
    case 'x':
      return target.x;
    case 'y':
      return target.y;
    case 'rotation':
      return target.rotation * DEGREES_PER_RADIAN;
    case 'opacity':
      return target.alpha;
    case 'r':
      return (target.tint >> 16) & 255;
    case 'g':
      return (target.tint >> 8) & 255;
    case 'b':
      return target.tint & 255;
    // A subclass may have its own `z`, say for sorting; `write` would not keep it.
    case 'z':
    case 'rotationX':
    case 'rotationY':
    case 'scaleZ':
      return undefined;
  }
  if (channel === 'frame') return readFrame(target);
  return isContainer(target) ? readContainer(target, channel) : readNumber(target, channel);
}

function writeTint(target: PixiObject, values: FrameValues, changed: Changed): void {
  const tint = target.tint;
  const r = changed.r ? Math.round(values.r) : (tint >> 16) & 255;
  const g = changed.g ? Math.round(values.g) : (tint >> 8) & 255;
  const b = changed.b ? Math.round(values.b) : tint & 255;
  target.tint = (r << 16) | (g << 8) | b;
}

/** Pixi throws on a frame it lacks, so the number wraps round. */
function writeFrame(sprite: AnimatedSprite, frame: number): void {
  const count = sprite.totalFrames;
  sprite.currentFrame = ((Math.floor(frame) % count) + count) % count;
}

function writeOthers(target: PixiObject, values: FrameValues, names: readonly string[]): void {
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (name === 'frame' && hasFrames(target)) writeFrame(target, values[name]);
    else writeNumber(target, name, values[name]);
  }
}

function write(target: PixiObject, values: FrameValues, changed: Changed): void {
  if (isContainer(target)) {
    if (changed.x && changed.y) target.position.set(values.x, values.y);
    else if (changed.x) target.x = values.x;
    else if (changed.y) target.y = values.y;
    if (changed.scaleX) target.scale.x = values.scaleX;
    if (changed.scaleY) target.scale.y = values.scaleY;
    if (changed.skewX) target.skew.x = values.skewX * RADIANS_PER_DEGREE;
    if (changed.skewY) target.skew.y = values.skewY * RADIANS_PER_DEGREE;
    if (changed.visible) target.visible = values.visible !== 0;
  } else {
    if (changed.x) target.x = values.x;
    if (changed.y) target.y = values.y;
    if (changed.scaleX) target.scaleX = values.scaleX;
    if (changed.scaleY) target.scaleY = values.scaleY;
  }
  if (changed.rotation) target.rotation = values.rotation * RADIANS_PER_DEGREE;
  if (changed.opacity) target.alpha = values.opacity;
  if (changed.r || changed.g || changed.b) writeTint(target, values, changed);
  if (changed.others.length !== 0) writeOthers(target, values, changed.others);
}

/**
 * Animates PixiJS 8 containers (sprites, graphics, text...) and particles. Degrees become radians,
 * `opacity` is `alpha`, `r` `g` `b` are the bytes of `tint`, and `frame` is an `AnimatedSprite`'s
 * texture. Any other numeric property goes by its own name. `destroy()` ends an object's runs.
 * @example
 * const runtime = createRuntime({ adapters: [pixiAdapter] });
 * runtime.run(sprite, spawn(rotateBy(1, 90), tintTo(1, { r: 255, g: 0, b: 0 })));
 */
export const pixiAdapter: Adapter<Container | Particle> = {
  matches: (target) => isContainer(target) || isParticle(target),
  read,
  write,
  remove(target) {
    // A particle does not know its container.
    if (isContainer(target)) target.removeFromParent();
  },
  destroyed: (target) => (target as Partial<Container>).destroyed === true,
};
