import { refuse } from '../../../src/check.js';
import { computed, type Styled } from '../dom/style.js';

/** The element, if it is one of SVG's shapes. */
export function checkShape(where: string, name: string, given: unknown, remedy: string): Styled {
  const { localName = '' } = Object(given) as Partial<Element>;
  return /^(path|line|polyline|polygon|circle|ellipse|rect)$/.test(localName)
    ? (given as Styled)
    : refuse(where, name, 'an SVG shape element', localName || given, remedy);
}

/** Path data that draws a shape as the browser does: from the same point, and the same way round. */
export function pathDataOf(shape: Element): string {
  const { localName } = shape;
  // A style sheet may give a length, and only the attribute's field resolves a percentage. jsdom has no fields,
  // and there the attribute's number stands for it.
  const lengthOf = (name: string): number =>
    Number(
      /^(\S+)px$/.exec(computed(shape, name))?.[1] ??
        (Reflect.get(shape, name) as SVGAnimatedLength | undefined)?.baseVal.value ??
        parseFloat(shape.getAttribute(name) ?? '0'),
    );
  if (localName === 'path') return shape.getAttribute('d') ?? '';
  if (localName === 'line') return `M${['x1', 'y1', 'x2', 'y2'].map(lengthOf).join()}`;
  if (localName.startsWith('poly'))
    return `M${shape.getAttribute('points')}${localName === 'polygon' ? 'Z' : ''}`;
  // A radius that is left out is the same as the other.
  const radii = (localName === 'circle' ? ['r', 'r'] : ['rx', 'ry']).map(lengthOf);
  let [rx, ry] = [radii[0] || radii[1], radii[1] || radii[0]];
  const arc = (x: number, y: number): string => (x ? `a${rx} ${ry} 0 0 1 ${x} ${y}` : '');
  if (localName !== 'rect')
    return `M${lengthOf('cx') + rx} ${lengthOf('cy')}${arc(-2 * rx, 0)}${arc(2 * rx, 0)}Z`;
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map(lengthOf);
  [rx, ry] = [Math.min(rx, width / 2), Math.min(ry, height / 2)];
  return (
    `M${x + rx} ${y}H${x + width - rx}${arc(rx, ry)}V${y + height - ry}${arc(-rx, ry)}` +
    `H${x + rx}${arc(-rx, -ry)}V${y + ry}${arc(rx, -ry)}Z`
  );
}
