import { BLUE, GREEN, OPACITY, RED, VISIBLE, channelId } from '../channels.js';
import { checkCount } from '../check.js';
import { BLINK, BY, FRAMES, TO } from '../protocol/ops.js';
import {
  Action,
  FOR_TEXT,
  leaf,
  recipeOf,
  type Plain,
  type Recipe,
  type Seconds,
  type Translator,
} from './action.js';
import { axesStep, type Axes } from './axes.js';
import { checkAmount, checkEach, checkSeconds, combine, type PerRow } from './per-row.js';
import { valuesLeaf } from './property.js';

const COLOUR: Axes = { r: RED, g: GREEN, b: BLUE };
const FADING = [OPACITY];

/**
 * Red, green and blue, 0..255. A part that is left out is left alone.
 * @example const red: Color = { r: 255, g: 0, b: 0 };
 */
export interface Color {
  readonly r?: number | PerRow;
  readonly g?: number | PerRow;
  readonly b?: number | PerRow;
}

function fade(where: string, seconds: Seconds, opacity: unknown): Plain {
  return new Action(
    leaf(where, TO, checkSeconds(where, seconds), FADING, [checkAmount(where, 'opacity', opacity)]),
  );
}

/**
 * Goes from the present opacity to 1.
 * @example runtime.run(card, fadeIn(0.2));
 */
export function fadeIn(seconds: Seconds): Plain {
  return fade('fadeIn', seconds, 1);
}

/**
 * Goes from the present opacity to 0.
 * @example runtime.run(card, fadeOut(0.2));
 */
export function fadeOut(seconds: Seconds): Plain {
  return fade('fadeOut', seconds, 0);
}

/**
 * Goes to an opacity, 0..1.
 * @example runtime.run(card, fadeTo(0.2, 0.5));
 */
export function fadeTo(seconds: Seconds, opacity: number | PerRow): Plain {
  return fade('fadeTo', seconds, opacity);
}

function tintStep(where: string, op: number, seconds: Seconds, color: unknown): Plain {
  const plain = recipeOf(where, axesStep(where, op, seconds, 'color', COLOUR, color));
  const make = ({ tintChannels }: Translator): Recipe => {
    if (!tintChannels) return plain;
    const channels = plain.channels.map((channel) => channelId(where, tintChannels[channel - RED]));
    return leaf(where, op, plain.duration, channels, plain.params);
  };
  const { duration, channels, params } = plain;
  return new Action(
    leaf(where, op, duration, channels, params, undefined, { needed: FOR_TEXT, make }),
  );
}

/**
 * Adds to the colour.
 * @example runtime.run(sprite, tintBy(0.2, { g: -100, b: -100 }));
 */
export function tintBy(seconds: Seconds, color: Color): Plain {
  return tintStep('tintBy', BY, seconds, color);
}

/**
 * Goes to a colour. An element also takes any CSS colour.
 * @example runtime.run(sprite, tintTo(0.2, { r: 255, g: 0, b: 0 }));
 */
export function tintTo(seconds: Seconds, color: Color | string): Plain {
  if (typeof color === 'string')
    return new Action(valuesLeaf('tintTo', TO, seconds, { tint: color }));
  return tintStep('tintTo', TO, seconds, color);
}

/**
 * Hides and shows the target `times` times. Its visibility is restored at the end, and on `stop`.
 * @example runtime.run(ship, blink(1, 6));
 */
export function blink(seconds: Seconds, times: number | PerRow): Plain {
  const duration = checkSeconds('blink', seconds);
  return new Action(
    leaf(
      'blink',
      BLINK,
      duration,
      [VISIBLE],
      [checkEach(times, (each) => checkCount('blink', 'times', each))],
    ),
  );
}

/**
 * Counts channel `frame` from 0 to `count - 1`, with equal time for each.
 * @example runtime.run(sprite, repeatForever(frames(0.6, 8)));
 */
export function frames(seconds: Seconds, count: number | PerRow): Plain {
  const duration = checkSeconds('frames', seconds);
  const counts = checkEach(count, (each) => checkCount('frames', 'count', each, 1));
  const last = combine(counts, 1, (all, one) => all - one);
  return new Action(leaf('frames', FRAMES, duration, [channelId('frames', 'frame')], [0, last]));
}
