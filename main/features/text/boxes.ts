// Where text lies on the screen.

import { lineageOf } from '../dom/geometry.js';
import { computed, isLive } from '../dom/style.js';

/** A rectangle in terms of a line. `start` is its left and `end` its right, or its top and bottom in vertical text. */
export interface Box {
  start: number;
  end: number;
  /** Where its centre is, across the line. */
  readonly middle: number;
  readonly thickness: number;
}

/** Returns what reads the boxes of a range or an element in `parent`, in CSS pixels. It leaves out empty ones. */
export function boxReader(parent: Element): (shown: Range | Element) => Box[] {
  const zoom = parent.currentCSSZoom ?? 1;
  const isVertical = /^[vs]/.test(computed(parent, 'writing-mode'));
  return (shown) =>
    [...(isLive(parent) ? shown.getClientRects() : [])]
      .map(({ x, y, width, height }) => {
        const [start, length, side, thickness] = (
          isVertical ? [y, height, x, width] : [x, width, y, height]
        ).map((pixels) => pixels / zoom);
        return { start, end: start + length, middle: side + thickness / 2, thickness };
      })
      .filter(({ start, end }) => end - start > 0.02);
}

export const widthOf = (box: Box | undefined): string =>
  box ? `${box.end - box.start}px` : 'auto';

export const union = (a: Box | undefined, b: Box | undefined): Box | undefined =>
  a && b ? { ...b, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) } : (a ?? b);

/** Whether `next` begins where `box` ends, in either direction. */
export const touches = (box: Box, next: Box): boolean =>
  box.middle === next.middle && (box.end === next.start || box.start === next.end);

/** The most by which two boxes that touch can seem not to, in pixels. */
const ROUNDING = 2;

/**
 * Browsers round the box of a part of a text outwards, WebKit to whole pixels. This takes off what overlaps the box
 * before it, or sticks out of the boxes of the whole text, so that the errors do not add up. It closes a `gap`
 * too.
 */
export function tighten(box: Box, previous: Box | undefined, wholes: Box[], gap: number): void {
  for (const { start, end, middle } of wholes) {
    if (middle !== box.middle) continue;
    if (start > box.start && start < box.start + ROUNDING) box.start = start;
    if (end < box.end && end > box.end - ROUNDING) box.end = end;
  }
  if (previous?.middle !== box.middle) return;
  if (Math.abs(previous.end - box.start) < ROUNDING + gap) box.start = previous.end;
  else if (Math.abs(previous.start - box.end) < ROUNDING + gap) box.end = previous.start;
}

/** Whether `next` is on another line than `box`. A superscript is off the line too, but less far, and goes onwards. */
export function isOnNewLine(box: Box, next: Box, isRtl: boolean): boolean {
  const shift = Math.abs(next.middle - box.middle) / Math.max(box.thickness, next.thickness);
  const goesBack = isRtl ? next.end > box.start + 1 : next.start < box.end - 1;
  return shift > (goesBack ? 0.3 : 0.6);
}

/**
 * Calls `read` while nothing scales or turns an element, so that its boxes have their own sizes. Animations do the
 * overriding, since they change no attribute and start no transition.
 */
export function untransformed(element: Element, read: () => void): void {
  const overrides = lineageOf(element).flatMap((each) =>
    Object.entries({ transform: 'scale(1)', scale: '1', rotate: '0deg' })
      .filter(([name]) => isLive(each) && computed(each, name) !== 'none')
      .map(([name, neutral]) => each.animate({ [name]: [neutral, neutral] }, 1000)),
  );
  read();
  for (const override of overrides) override.cancel();
}
