import { sizeOf, type Spaces, type Vector } from '../dom/geometry.js';

/** An element's centre, width and height on screen, in pixels. The same four numbers also serve as a difference. */
export type Place = readonly number[];

export const NO_OFFSET: Place = [0, 0, 0, 0];

export const plus = (a: Place, b: Place, times = 1): Place =>
  a.map((own, at) => own + b[at] * times);

/** An element's place, and its size in its own pixels. One with no box has neither. */
export function measure(element: Element, spaces: Spaces): [place: Place, size: Vector] | [] {
  if (!element.getClientRects().length) return [];
  const { x, y, width, height } = element.getBoundingClientRect();
  const { a, b, c, d } = spaces.inside(element);
  const scales = [Math.hypot(a, b), Math.hypot(c, d)];
  // A rectangle has fractions, but it tells the size only of what is upright.
  const size: Vector =
    b || c || !(a * d) ? sizeOf(element) : [width / scales[0], height / scales[1]];
  return [[x + width / 2, y + height / 2, size[0] * scales[0], size[1] * scales[1]], size];
}

/** An element's way to its place. */
export interface Move {
  /** The first tells the time. */
  readonly animations: Animation[];
  /** Whether the element was captured, and is not just held in shape as a child of one that was. */
  readonly isTracked: boolean;
  offsetAt(time: number): Place;
  /** Says that the element has been given another move. */
  leave(): void;
}

/** All runtimes share these, as they share the elements. */
export const moves = /* @__PURE__ */ new WeakMap<Element, Move>();

/** How far an element is shown from its place, now or some seconds on. */
export function offsetOf(element: Element, ahead = 0): Place {
  const move = moves.get(element);
  return move?.offsetAt(Number(move.animations[0].currentTime) / 1000 + ahead) ?? NO_OFFSET;
}
