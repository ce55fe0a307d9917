import { refuse } from '../../../src/check.js';
import { apply, centerOf, sizeOf, type Vector } from '../dom/geometry.js';
import { pass } from '../dom/pass.js';
import { propertyAt } from '../dom/properties.js';
import { hasCssBox } from '../dom/style.js';
import { TRANSFORM_CHANNELS } from '../dom/transform.js';
import { SvgSpaces, originOf, transformOf } from './svg-spaces.js';

/** What puts a target's centre on a path. */
export interface Placement {
  /** Takes a point of the path to the `x` and `y` that put the target's transform origin there. */
  readonly matrix: DOMMatrix;
  /** Where the target's centre is from its transform origin, if its `rotation` were to be this. */
  readonly armAt: (rotation?: number) => Vector;
}

/** This leaves a path's coordinates as they are. */
export const UNPLACED: Placement = {
  matrix: { a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 } as DOMMatrix,
  armAt: () => [0, 0],
};

/** Measuring an `<svg>` takes a layout, so all the targets of a run share that. */
const spacesByPass = /* @__PURE__ */ new WeakMap<object, SvgSpaces>();

/** Measures a path and a target as they are on screen. */
export function placementOf(target: Element, path: Element): Placement {
  const spaces = spacesByPass.get(pass!) ?? new SvgSpaces();
  if (pass) spacesByPass.set(pass, spaces);
  for (const [name, element] of [
    ['target', target],
    ['path', (path as SVGElement).ownerSVGElement ?? path],
  ] as const)
    if (!element.getClientRects().length)
      refuse('followPath', name, 'displayed', element.localName, 'To hide it, use visibility.');
  const own = transformOf(target);
  const [left, top] = originOf(target);
  const [width, height] = sizeOf(target);
  // The bounds of a shape on screen may be lopsided by its stroke or its turn, so its own box is asked.
  const box = hasCssBox(target) ? undefined : (target as SVGGraphicsElement).getBBox();
  const [x, y] = [(box?.x ?? 0) + width / 2, (box?.y ?? 0) + height / 2];
  const center = box
    ? spaces.inside(target).transformPoint({ x, y })
    : new DOMPoint(...centerOf(target));
  const [armX, armY] = apply(own, [x - left, y - top]);
  const rotation = propertyAt(target, 'rotation').read(TRANSFORM_CHANNELS.indexOf('rotation'));
  // This is the space of the target's `x` and `y`, with their zero at the centre's present place.
  const around = spaces.around(target);
  [around.e, around.f] = [center.x, center.y];
  // A `DOMMatrix` is slow to read, and this one is read for every waypoint.
  const { a, b, c, d, e, f } = around
    .translate(-own.e - armX, -own.f - armY)
    .inverse()
    .multiply(spaces.inside(path));
  return {
    matrix: { a, b, c, d, e, f } as DOMMatrix,
    armAt(turned = rotation) {
      const angle = ((turned - rotation) * Math.PI) / 180;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      return [armX * cos - armY * sin, armX * sin + armY * cos];
    },
  };
}
