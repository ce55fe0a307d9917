import { Action, FOR_ALL, leaf } from '../../../src/actions/action.js';
import type { Plain, Recipe, Seconds, Translator } from '../../../src/actions/action.js';
import { checkSeconds } from '../../../src/actions/per-row.js';
import { channelId } from '../../../src/channels.js';
import { isNumber, refuse } from '../../../src/check.js';
import { TO } from '../../../src/protocol/ops.js';
import type { End, Journey, State, Way } from '../dom/ends.js';
import { computed } from '../dom/style.js';
import { NO_VALUE } from '../dom/value.js';
import { mixedStep, mixerOf } from './mixed-step.js';
import { morph } from './morph.js';
import { outlineOf, type Subpath } from './outline.js';
import { checkShape, pathDataOf } from './shape.js';

const WHERE = 'morphTo';

interface Shape extends End {
  /** The goal of a `morphTo` is read once, for all its targets. */
  readonly outline?: Subpath[] | undefined;
}

const stateOf = (text: string, outline?: Subpath[]): State & Shape => ({
  text,
  outline,
  nominal: NO_VALUE,
  findWay,
});

function findWay({ element, start, goal }: Journey): Way {
  const outlines = [start, goal].map(({ text, outline }: Shape) => outline ?? outlineOf(text));
  const dataAt = morph(outlines, computed(element!, 'fill-rule') === 'evenodd');
  return { mix: (progress) => stateOf(dataAt(progress)) };
}

/**
 * Turns a `<path>` into another shape, whatever points and subpaths the two have.
 * @param shape Path data, or a shape element as it is at this call, in its own coordinates.
 * @example runtime.run(icon, ease(morphTo(0.4, 'M8 5v14l11-7z'), 'quadInOut'));
 */
export function morphTo(seconds: Seconds, shape: string | Element): Plain {
  const duration = checkSeconds(WHERE, seconds);
  const data =
    typeof shape === 'string'
      ? shape
      : pathDataOf(checkShape(WHERE, 'shape', shape, 'Path data will do too.'));
  const outline = outlineOf(data);
  if (
    !outline.length ||
    !outline.every(({ curves }) => curves.every((curve) => curve.every(isNumber)))
  )
    refuse(WHERE, 'shape', 'a shape element, or path data such as "M0 0 L9 9"', data);
  const make = ({ element }: Translator): Recipe => {
    const path = element as Element | undefined;
    if (path?.localName !== 'path')
      refuse(WHERE, 'target', 'a <path>', path?.localName, 'Draw the shape as one.');
    return mixedStep(WHERE, duration, [mixerOf(path, '@d', true)], [stateOf(data, outline)]);
  };
  const channels = [channelId(WHERE, 'd')];
  return new Action(leaf(WHERE, TO, duration, channels, [0], undefined, { needed: FOR_ALL, make }));
}
