import { Action, FOR_ALL, leaf, withFeature } from '../../../src/actions/action.js';
import type { Plain, Recipe, Seconds, Translator } from '../../../src/actions/action.js';
import { checkSeconds } from '../../../src/actions/per-row.js';
import { channelId } from '../../../src/channels.js';
import { checkOptions } from '../../../src/options.js';
import { TO, TWEEN } from '../../../src/protocol/ops.js';
import { DASH_PROPERTIES, type Range } from './dashes.js';
import { drawStep } from './draw-step.js';
import { checkFraction, type Fraction } from './fraction.js';
import { checkShape } from './shape.js';
import { showStart } from './show-start.js';

const WHERE = 'drawTo';

function checkRange(name: string, given: unknown): Range {
  const ends: unknown[] = Array.isArray(given) && given.length === 2 ? given : [0, given];
  const [start, end] = ends.map((each) => checkFraction(WHERE, name, each));
  return start > end ? [end, start] : [start, end];
}

/**
 * Draws or erases a shape's stroke, from the part that is drawn now.
 * @param part Where the drawn part ends, or where it starts and ends, from 0 to 1 or as percentages.
 * @param options `from` is a part to begin with instead. It shows before `run` returns, whatever the stagger.
 * @example runtime.run(strokes, drawTo(1, '100%', { from: 0 }), { stagger: 0.1 });
 */
export function drawTo(
  seconds: Seconds,
  part: Fraction | readonly [start: Fraction, end: Fraction],
  options: { readonly from?: Fraction | readonly [start: Fraction, end: Fraction] } = {},
): Plain {
  const duration = checkSeconds(WHERE, seconds);
  const goal = checkRange('part', part);
  const { from } = checkOptions(WHERE, options, ['from']);
  const start = from === undefined ? from : checkRange('from', from);
  const make = ({ element }: Translator): Recipe =>
    drawStep(checkShape(WHERE, 'target', element, 'Run it on the shapes.'), duration, goal, start);
  const channels = DASH_PROPERTIES.map((name) => channelId(WHERE, name));
  const translation = { needed: FOR_ALL, make } as const;
  const step = leaf(
    WHERE,
    start ? TWEEN : TO,
    duration,
    channels,
    [0, 0, 0, 0],
    undefined,
    translation,
  );
  return new Action(start ? withFeature(step, showStart) : step);
}
