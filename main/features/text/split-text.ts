import { checkType, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import type { Binding, Scope } from '../../api/types.js';
import { bind, checkElement, insideOf } from '../common/inside.js';
import type { Unit } from './pieces.js';
import { OPAQUE } from './read.js';
import { splitter } from './split.js';

const WHERE = 'splitText';
/** They are listed from the smallest. */
const UNITS: readonly Unit[] = ['chars', 'words', 'lines'];

/**
 * What `splitText` makes, and whom it tells.
 * @example const rising: SplitTextOptions = { by: ['lines', 'chars'], mask: 'lines' };
 */
export interface SplitTextOptions {
  /** The pieces that are wanted. Words are always made, and are all that is made by default. */
  by?: 'chars' | 'words' | 'lines' | readonly ('chars' | 'words' | 'lines')[];
  /** Clips each piece of this kind to the place where it rests. `true` means the largest kind in `by`. */
  mask?: boolean | 'chars' | 'words' | 'lines';
  /** Called before `splitText` returns, and after each later split that changes the pieces or the words on a line. */
  onSplit?: (split: SplitText) => void;
}

/**
 * The pieces of a text, in reading order. A later split gives it new arrays, with the same elements where it can.
 * @example runtime.run(splitText(runtime, heading).words, enter(0.4, { opacity: 0 }), { stagger: 0.05 });
 */
export interface SplitText extends Binding {
  readonly chars: readonly HTMLElement[];
  readonly words: readonly HTMLElement[];
  readonly lines: readonly HTMLElement[];
  /** Stops the pieces' runs in the scope, and puts the element's own nodes back. The arrays are then empty. */
  stop(): void;
}

const splits = /* @__PURE__ */ new Map<Element, Binding>();

function checkUnit(name: string, given: unknown): Unit {
  const unit = typeof given === 'string' && given.trim().toLowerCase();
  return (
    UNITS.find((each) => each === unit) ?? refuse(WHERE, name, `"chars", "words" or "lines"`, given)
  );
}

/**
 * Splits an element's text into characters, words or lines that can be animated. The text looks and reads as before,
 * and is split again when its width, its font or its content changes. Reverting or disposing of the scope undoes it.
 * @example
 * const { chars } = splitText(runtime, heading, { by: 'chars', mask: true });
 * runtime.run(chars, enter(0.5, { y: '100%' }), { stagger: 0.02 });
 */
export function splitText(
  scope: Scope,
  element: Element,
  options: SplitTextOptions = {},
): SplitText {
  if (
    checkElement(WHERE, 'element', element).matches(`tw-char,tw-word,tw-line,${OPAQUE}`) ||
    'ownerSVGElement' in element
  )
    refuse(WHERE, 'element', 'an HTML element with text, and not a piece', element);
  const { by = 'words', mask, onSplit } = checkOptions(WHERE, options, ['by', 'mask', 'onSplit']);
  const listed: unknown[] = typeof by === 'string' ? by.split(',') : [by].flat();
  const units = (listed.length ? listed : [by]).map((unit) => checkUnit('by', unit));
  const masked =
    mask === true
      ? UNITS.findLast((unit) => units.includes(unit))
      : mask === false || mask === undefined
        ? undefined
        : checkUnit('mask', mask);
  checkType(WHERE, 'onSplit', onSplit, 'function');
  const inside = insideOf(WHERE, scope);
  const result = { chars: [], words: [], lines: [], stop() {} } as Binding &
    Record<Unit, HTMLElement[]>;
  if (!inside) return result;

  for (const [other, binding] of splits)
    if (other.contains(element) || element.contains(other)) binding.stop();

  /** Lists the pieces in the result, and stops the runs of those that have gone. */
  function publish(pieces: Map<string, HTMLElement>): void {
    const kept = new Set(pieces.values());
    for (const unit of UNITS) {
      inside!.handle.stop(result[unit].filter((piece) => !kept.has(piece)));
      result[unit] = [...kept].filter((piece) => piece.localName === `tw-${unit.slice(0, -1)}`);
    }
    // Lines are made from the last to the first.
    result.lines.reverse();
  }

  let told: string | undefined;
  const [start, stop] = splitter(
    element,
    masked ? [...units, masked] : units,
    masked,
    (pieces, outline) => {
      if (told === outline) return;
      told = outline;
      publish(pieces);
      try {
        onSplit?.(result);
      } catch (error) {
        inside.kernel.report(error);
      }
    },
  );
  Object.assign(
    result,
    bind(inside, (_inside, _signal, undo) => {
      undo.push(() => {
        splits.delete(element);
        publish(new Map());
        stop();
      });
    }),
  );
  splits.set(element, result);
  start();
  return result;
}
