import { refuse } from '../../../src/check.js';
import { lineageOf, sizeOf } from '../dom/geometry.js';
import { computed, overrideInline } from '../dom/style.js';
import { pageOf } from './watch.js';

/** A part of some length, and pixels beyond that. */
export type Length = readonly [part: number, pixels: number];

/** A scroll offset: where a place on the trigger meets one on the viewport, or else a length of the viewport. */
export interface Mark {
  readonly onTrigger?: Length | undefined;
  readonly onViewport: Length;
  /** Whether it counts from the range's start. */
  readonly isRelative?: boolean;
}

const NAMES: Readonly<Record<string, number>> = {
  top: 0,
  left: 0,
  start: 0,
  center: 0.5,
  bottom: 1,
  right: 1,
  end: 1,
};

export function parseLength(text: string): Length {
  const [, amount, unit] = /^([-+]?[\d.]+)(px|%|vh)?$/.exec(text) ?? [];
  return unit && unit !== 'px' ? [+amount / 100, 0] : [0, +amount];
}

export const resolve = ([part, pixels]: Length, whole: number): number => part * whole + pixels;

/** With `isMirrored`, the scroll begins at the right. */
export function parseMark(name: string, given: unknown, isMirrored = false): Mark {
  const text = String(given).trim().toLowerCase();
  const words = text.replace(/^\+=\s*/, '').split(/\s+/);
  const isRelative = name === 'end' && text.startsWith('+=');
  const [first, second] = words.map((word): Length => {
    const [place, sign, offset = '0'] = word.split(/([-+])=/);
    const [part, pixels] = Object.hasOwn(NAMES, place)
      ? [isMirrored && /left|right/.test(place) ? 1 - NAMES[place] : NAMES[place], 0]
      : parseLength(place);
    const more = parseLength((sign ?? '') + offset);
    return [part + more[0], pixels + more[1]];
  });
  const isPair = words.length > 1 || /^[a-z]/.test(text);
  const isSound = [...first, ...(second ?? [])].every(Number.isFinite) && words.length < 3;
  if (!isSound || (text.startsWith('+=') && (isPair || !isRelative)))
    refuse('scroll', name, `pixels, or two places such as 'top center' or '20% 100px'`, given);
  return { onTrigger: isPair ? first : undefined, onViewport: second ?? first, isRelative };
}

/** Where the layout puts an element's border box, whatever is scrolled or transformed. */
function offsetOf(element: Element, side: 'Left' | 'Top'): number {
  let sum = 0;
  for (let node = element as HTMLElement | null; node; node = node.offsetParent as HTMLElement) {
    sum += node[`offset${side}`];
    if (node.localName !== 'body') sum += node === element ? 0 : node[`client${side}`];
    else if (node === element || computed(node, 'position') !== 'static')
      sum +=
        node.getBoundingClientRect()[side === 'Top' ? 'y' : 'x'] + pageOf(node)[`scroll${side}`];
  }
  return sum;
}

/** Where a trigger begins in what its scroller scrolls, and its size, as if nothing were pinned or transformed. */
export function spanOf(trigger: Element, scroller: Element, isX: boolean): [number, number] {
  const unstick = lineageOf(trigger)
    .filter((element) => computed(element, 'position') === 'sticky')
    .flatMap((element) =>
      (isX ? ['left', 'right'] : ['top', 'bottom']).map((side) =>
        overrideInline(element, side, 'auto', 'important'),
      ),
    );
  const [side, edge, length] = isX
    ? (['Left', 'x', 'width'] as const)
    : (['Top', 'y', 'height'] as const);
  const isPage = scroller === pageOf(trigger);
  const inset = isPage ? 0 : scroller[`client${side}`];
  const box = trigger.getBoundingClientRect();
  const origin = isPage ? 0 : scroller.getBoundingClientRect()[edge];
  const shown = [box[edge] - origin - inset + scroller[`scroll${side}`], box[length]];
  const laidOut = [
    offsetOf(trigger, side) - (isPage ? 0 : offsetOf(scroller, side)) - inset,
    sizeOf(trigger)[+!isX],
  ];
  for (const restore of unstick) restore();
  // Offsets are rounded, so what is shown is better unless a transform has moved it. A shape in an SVG has none.
  const isMoved = laidOut.some((value, at) => Math.abs(value - shown[at]) > 1);
  return (isMoved ? laidOut : shown) as [number, number];
}
