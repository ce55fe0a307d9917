import type { Adapter } from 'tickwright';

/** A sprite's channels at rest. It is flat unless it is started with a `z`. */
export const REST: Readonly<Record<string, number>> = {
  x: 0,
  y: 0,
  rotation: 0,
  rotationX: 0,
  rotationY: 0,
  scaleX: 1,
  scaleY: 1,
  skewX: 0,
  skewY: 0,
  opacity: 1,
  r: 255,
  g: 179,
  b: 71,
  visible: 1,
  frame: 0,
  radius: 8,
};

const FRAMES = '➜◐◓◑◒';

/** A node of a tiny scene graph, so that `frames`, `removeSelf` and the cameras have something to act on. */
export class Sprite {
  values = { ...REST };
  readonly element: HTMLElement;

  constructor(element: HTMLElement) {
    this.element = element;
  }

  reset(values: Readonly<Record<string, number>>): void {
    this.values = { ...REST, ...values };
    this.element.hidden = false;
    this.draw();
  }

  draw(): void {
    const v = this.values;
    Object.assign(this.element.style, {
      transform:
        `translate3d(${v.x}px, ${v.y}px, ${v.z ?? 0}px) ` +
        `rotateX(${v.rotationX}deg) rotateY(${v.rotationY}deg) rotate(${v.rotation}deg) ` +
        `skew(${v.skewX}deg, ${v.skewY}deg) scale(${v.scaleX}, ${v.scaleY})`,
      opacity: v.opacity,
      background: `rgb(${v.r} ${v.g} ${v.b})`,
      visibility: v.visible ? '' : 'hidden',
      borderRadius: `${v.radius}px`,
    });
    this.element.dataset.glyph = FRAMES[v.frame];
  }
}

export const spriteAdapter: Adapter<Sprite> = {
  matches: (target) => target instanceof Sprite,
  read: (sprite, channel) => sprite.values[channel],
  write(sprite, values, changed) {
    const { others, ...flags } = changed;
    for (const [channel, flag] of Object.entries(flags)) {
      if (flag) sprite.values[channel] = values[channel];
    }
    for (const channel of others) sprite.values[channel] = values[channel];
    sprite.draw();
  },
  remove(sprite) {
    sprite.element.hidden = true;
  },
};
