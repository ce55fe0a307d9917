import { transformAttribute } from '../dom/channel-property.js';
import { Spaces, centerOf, parentOf, type Vector } from '../dom/geometry.js';
import { isOwnReference } from '../dom/measure.js';
import { computed, hasCssBox } from '../dom/style.js';

const pixelsOf = (element: Element, name: string): number[] =>
  `${computed(element, name)} 0`.split(' ').map((part) => parseFloat(part) || 0);

/** An element's `transform`, whether that is a style or an attribute. */
export const transformOf = (element: Element): DOMMatrix =>
  new DOMMatrix(computed(element, 'transform').replace('none', transformAttribute(element)));

/** An element's transform origin: from the corner of its box, or for a shape in its user space. */
export function originOf(element: Element): Vector {
  const [x, y] = pixelsOf(element, 'transform-origin');
  if (hasCssBox(element) || !isOwnReference(element)) return [x, y];
  const box = (element as SVGGraphicsElement).getBBox?.() as DOMRect | undefined;
  return [x + (box?.x ?? 0), y + (box?.y ?? 0)];
}

/** What takes the user space of an `<svg>` to the screen, as three marks that are put in it show. */
function measureSpace(root: SVGSVGElement): DOMMatrix {
  // Firefox has no box where there is no attribute.
  const box = root.viewBox.baseVal as DOMRect | null;
  const [x, y, reach] = box?.width ? [box.x, box.y, box.width] : [0, 0, 1000];
  const marks = [
    [x, y],
    [x + reach, y],
    [x, y + reach],
  ].map(([left, top]) => {
    const mark = root.ownerDocument.createElementNS(root.namespaceURI, 'rect') as SVGElement;
    mark.style.cssText = `all:initial;x:${left - 1}px;y:${top - 1}px;width:2px;height:2px`;
    return root.appendChild(mark);
  });
  const [origin, ...ends] = marks.map(centerOf);
  for (const mark of marks) mark.remove();
  const axes = ends.flatMap((end) => end.map((at, axis) => (at - origin[axis]) / reach));
  return new DOMMatrix([...axes, ...origin]).translate(-x, -y);
}

/**
 * Spaces that do without `getScreenCTM`. WebKit leaves out the CSS transforms around an `<svg>`, and Firefox turns
 * and scales its border along with the groups inside.
 */
export class SvgSpaces extends Spaces {
  private readonly measured = new Map<Element, DOMMatrix>();

  override inside(element: Element | undefined): DOMMatrix {
    if (!element || !('ownerSVGElement' in element)) return super.inside(element);
    const space =
      this.measured.get(element) ??
      (element.localName === 'svg'
        ? measureSpace(element as SVGSVGElement)
        : this.ofChild(element));
    this.measured.set(element, space);
    return space;
  }

  private ofChild(element: Element): DOMMatrix {
    const [x, y] = originOf(element);
    const [movedX, movedY] = pixelsOf(element, 'translate');
    const { e, f } = this.inside(parentOf(element)).translate(x + movedX, y + movedY);
    return Object.assign(this.around(element), { e, f })
      .multiply(transformOf(element))
      .translate(-x, -y);
  }
}
