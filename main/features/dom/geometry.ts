// Where elements are on screen. A perspective is left out, so only turns in the plane are exact.

import { splitOutside } from './spelling.js';

export type Vector = readonly [x: number, y: number];

/** An element's parent as it is rendered, through slots and shadow roots. */
export const parentOf = (element: Element): Element | undefined =>
  element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;

/** An element and its ancestors, innermost first. */
export function lineageOf(element: Element | undefined): Element[] {
  const lineage = [];
  for (; element; element = parentOf(element)) lineage.push(element);
  return lineage;
}

/** Turns and scales a vector by a matrix, and leaves out the matrix's move. */
export function apply({ a, b, c, d }: DOMMatrixReadOnly, [x, y]: Vector): Vector {
  return [a * x + c * y, b * x + d * y];
}

/** The inverse of `apply`. What has been scaled to nothing cannot be moved. */
export function unapply({ a, b, c, d }: DOMMatrixReadOnly, [x, y]: Vector): Vector {
  const area = a * d - b * c || Infinity;
  return [(d * x - c * y) / area, (a * y - b * x) / area];
}

export function centerOf(element: Element): Vector {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The size of an element's border box in its own pixels, which browsers round. */
export function sizeOf(element: Element): Vector {
  const { offsetWidth, offsetHeight } = element as Partial<HTMLElement>;
  if (offsetWidth !== undefined) return [offsetWidth, offsetHeight!];
  const box = (element as SVGElement).ownerSVGElement && (element as SVGGraphicsElement).getBBox();
  return box ? [box.width, box.height] : [element.clientWidth, element.clientHeight];
}

/** The parts of a computed `translate` or `scale`. */
export const partsOf = (text: string): string[] =>
  text === 'none' ? [] : splitOutside(text, /\s/y);

/** jsdom has no layout and no `DOMMatrix`, so there every element is upright and at its place. */
const UNMOVED = { a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 } as DOMMatrix;
const hasMatrices = (): boolean => typeof DOMMatrix === 'function';

/** An element's `transform`, as it is shown. */
export const transformOf = (element: Element): DOMMatrix =>
  hasMatrices() ? new DOMMatrix(getComputedStyle(element).transform) : UNMOVED;

/** Finds what elements' own pixels come to on screen. It remembers them, so it is good until a style changes. */
export class Spaces {
  private readonly known = new Map<Element, DOMMatrix>();

  /** The space of an element's content. */
  inside(element: Element | undefined): DOMMatrix {
    if (!hasMatrices()) return UNMOVED;
    if (!element) return new DOMMatrix();
    const ofSvg = (element as Partial<SVGGraphicsElement>).getScreenCTM?.();
    const matrix =
      this.known.get(element) ??
      (ofSvg ? DOMMatrix.fromMatrix(ofSvg) : this.around(element).multiply(transformOf(element)));
    this.known.set(element, matrix);
    return matrix;
  }

  /** The space in which an element's `transform` acts: that of its parent, with its `rotate`, `scale` and `zoom`. */
  around(element: Element): DOMMatrix {
    if (!hasMatrices()) return UNMOVED;
    const { rotate, scale, zoom } = getComputedStyle(element);
    const [x = 1, y = x] = partsOf(scale).map(Number);
    return this.inside(parentOf(element))
      .rotate(parseFloat(/^\S+deg/.exec(rotate)?.[0] ?? '0'))
      .scale(x * (+zoom || 1), y * (+zoom || 1));
  }
}

/** Where an element's centre is from its transform origin, in its own pixels: without its `transform`, and with it. */
export function armsOf(element: Element): [plain: Vector, transformed: Vector] {
  const { transformOrigin } = getComputedStyle(element);
  const [width, height] = sizeOf(element);
  const [left, top] = transformOrigin.split(' ').map(parseFloat);
  const plain = [width / 2 - left, height / 2 - top] as const;
  const matrix = transformOf(element);
  const [x, y] = apply(matrix, plain);
  return [plain, [x + matrix.e, y + matrix.f]];
}
