import { refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import type { Binding, Scope } from '../../api/types.js';
import { lineageOf, parentOf } from '../dom/geometry.js';
import { computed, overrideInline, saveInline, type Styled } from '../dom/style.js';
import { bind, checkElement, insideOf } from '../common/inside.js';
import { parseLength, resolve, type Length } from './range.js';
import { pageOf, watch } from './watch.js';

const WHERE = 'pin';

/**
 * How long an element is pinned for.
 * @example const twoScreens: PinOptions = { distance: '200%' };
 */
export interface PinOptions {
  /** Pixels of scroll, or a percentage of the viewport's height. Without it, until the end of the element's parent. */
  distance?: number | string;
}

const pins = /* @__PURE__ */ new WeakMap<Element, Binding>();
/** The ancestors whose overflow has been changed, each with the pins that need that. */
const clipped = /* @__PURE__ */ new WeakMap<Element, { users: number; undo: (() => void)[] }>();

/** An ancestor with `overflow: hidden` would be what the element sticks to. With `clip` it looks the same, and is not. */
function unhide(ancestor: Element): () => void {
  const [x, y] = ['x', 'y'].map((axis) => computed(ancestor, `overflow-${axis}`));
  // Hiding only what is too wide makes the browser say `auto` of the height.
  const hides =
    y === 'hidden' ||
    (x === 'hidden' && y === 'auto' && ancestor.scrollHeight <= ancestor.clientHeight);
  const isPages =
    ancestor.localName === 'body' && computed(pageOf(ancestor), 'overflow') === 'visible';
  const entry = clipped.get(ancestor) ?? { users: 0, undo: [] };
  if (hides && !isPages) {
    entry.undo.push(
      overrideInline(ancestor, 'overflow-x', 'clip'),
      overrideInline(ancestor, 'overflow-y', 'clip'),
    );
    // `clip` does not hold floats and margins in, or let a flex or grid item be narrower than its content, as `hidden` did.
    if (computed(ancestor, 'min-width') === 'auto')
      entry.undo.push(overrideInline(ancestor, 'min-width', '0'));
    if (computed(ancestor, 'display') === 'block')
      entry.undo.push(overrideInline(ancestor, 'display', 'flow-root'));
  }
  clipped.set(ancestor, entry);
  entry.users++;
  return () => {
    while (entry.users === 1 && entry.undo.length) entry.undo.pop()!();
    entry.users--;
  };
}

/**
 * Puts a spacer after an element. A sticky element stays until its margin reaches the end of its parent, so that
 * margin is made as long as all that follows, and the spacer's takes it back. It returns what undoes this.
 */
function makeRoom(element: Styled, distance: Length): () => void {
  const parent = parentOf(element)!;
  const pixels = (node: Element, name: string): number => parseFloat(computed(node, name)) || 0;
  const own = pixels(element, 'margin-bottom');
  const restore = saveInline(element, 'margin-bottom');
  const spacer = element.ownerDocument.createElement('div');
  spacer.style.cssText = 'all:unset;display:block;flex:none';
  spacer.ariaHidden = 'true';
  element.after(spacer);
  const scroller =
    lineageOf(parent)
      .slice(0, -2)
      .find((node) => /auto|scroll/.test(computed(node, 'overflow-y'))) ?? pageOf(element);
  let [rest, height] = [0, 0];
  const watcher = {
    read(isStale: boolean): void {
      if (!isStale) return;
      height = resolve(distance, scroller.clientHeight);
      const { top, bottom } = parent.getBoundingClientRect();
      const isScroller = /auto|scroll/.test(computed(parent, 'overflow-y'));
      const end = isScroller
        ? top + parent.clientTop + parent.scrollHeight - parent.scrollTop
        : bottom - pixels(parent, 'border-bottom-width');
      rest = Math.round(
        end - pixels(parent, 'padding-bottom') - spacer.getBoundingClientRect().bottom,
      );
    },
    write(): void {
      const gap = /flex/.test(computed(parent, 'display')) ? pixels(parent, 'row-gap') : 0;
      element.style.marginBottom = `${own + rest}px`;
      spacer.style.height = `${height}px`;
      spacer.style.marginTop = `${-rest - gap}px`;
    },
  };
  // The first round gives the spacer its height, which the second measures from.
  for (let round = 0; round < 2; round++) {
    watcher.read(true);
    watcher.write();
  }
  const unwatch = watch(element, watcher);
  return () => {
    unwatch();
    spacer.remove();
    restore();
  };
}

/**
 * Holds an element at the top of the viewport, or at its CSS `top`, while the page scrolls on. It uses
 * `position: sticky`, so it needs nothing of the main thread, and the element stays where it is in the DOM.
 * @example
 * pin(runtime, section, { distance: 1200 });
 * runtime.play(story, { drive: scroll({ trigger: section, start: 'top top', end: '+=1200' }) });
 */
export function pin(scope: Scope, element: Element, options: PinOptions = {}): Binding {
  const styled = checkElement(WHERE, 'element', element);
  const { distance } = checkOptions(WHERE, options, ['distance']);
  const [part, pixels] = parseLength(
    String(distance ?? 0)
      .trim()
      .toLowerCase(),
  );
  if (!(part + pixels >= 0))
    refuse(WHERE, 'distance', `pixels or a percentage, 0 or more`, distance);
  const parent = parentOf(styled);
  const layout = parent && `${computed(parent, 'display')} ${computed(parent, 'flex-direction')}`;
  if (distance !== undefined && (!layout || /grid|flex row/.test(layout)))
    refuse(
      WHERE,
      'element',
      'in a block or a flex column, to have a "distance"',
      element,
      'Wrap it in one.',
    );
  const inside = insideOf(WHERE, scope);
  if (inside) pins.get(element)?.stop();
  const binding = bind(inside, (_inside, signal, undo) => {
    undo.push(overrideInline(element, 'position', 'sticky'));
    if (!/\d/.test(computed(element, 'top'))) undo.push(overrideInline(element, 'top', '0px'));
    const ancestors = lineageOf(parent).slice(0, -1);
    let rehide = ancestors.map(unhide);
    const rehideAll = (): void => rehide.forEach((each) => each());
    // A media query may change which of them hide.
    const review = (): void => (rehideAll(), void (rehide = ancestors.map(unhide)));
    element.ownerDocument.defaultView!.addEventListener('resize', review, { signal });
    undo.push(rehideAll);
    if (distance !== undefined) undo.push(makeRoom(styled, [part, pixels]));
  });
  if (inside) pins.set(element, binding);
  return binding;
}
