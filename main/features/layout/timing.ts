import { recipeOf, type Action } from '../../../src/actions/action.js';
import { ease, type Easing } from '../../../src/actions/ease.js';
import { delay } from '../../../src/actions/compose.js';
import { constantsOf, type SpringOptions } from '../../../src/actions/spring.js';
import { checkNumber, checkObject, refuse } from '../../../src/check.js';
import { checkOptions } from '../../../src/options.js';
import { curveFor, progress } from '../../../src/easing/curve.js';
import { springResponse } from '../../../src/math/spring.js';
import { checkEnterAndExit } from '../common/enter-exit.js';

/**
 * How a change of layout is shown.
 * @example const springy: LayoutOptions = { spring: { bounce: 0.2 }, exit: fadeOut(0.2) };
 */
export interface LayoutOptions {
  /** Seconds. Default 0.3. */
  duration?: number;
  /** Default `'cubicOut'`. */
  easing?: Easing;
  /** In place of `duration` and `easing`. */
  spring?: Omit<SpringOptions, 'velocity'>;
  /** Seconds between one element's start and the next, or each one's delay by index. */
  stagger?: number | ((index: number) => number);
  /** Runs on the elements that have come. */
  enter?: Action;
  /** Runs on the elements that have gone, which are shown where they were until it ends. */
  exit?: Action;
}

/** How an offset from an element's place dies away. */
export interface Timing extends Pick<LayoutOptions, 'enter' | 'exit'> {
  readonly duration: number;
  readonly delayAt: (index: number) => number;
  /** The part of an offset that is left at a time. */
  left(time: number): number;
  /** What a velocity of 1 at the start adds to it. */
  drift(time: number): number;
  /** The rate at which `left` begins to change. */
  readonly slope: number;
}

const KNOWN = ['duration', 'easing', 'spring', 'stagger', 'enter', 'exit'];
const SPRING_OPTIONS = ['stiffness', 'damping', 'mass', 'duration', 'bounce', 'rest'];
/** An easing has no velocity of its own to give, so one that it takes over fades this many times in its length. */
const DRIFT_DECAYS = 8;
export const MOMENT_SECONDS = 1e-3;

export function timingOf(where: string, options: LayoutOptions): Timing {
  const {
    spring,
    stagger = 0,
    enter,
    exit,
    easing,
  } = checkOptions(where, options, KNOWN, { ease: '"easing"' });
  if (spring && (options.duration ?? easing) !== undefined)
    refuse(where, 'spring', 'left out where "duration" or "easing" is given', spring);
  if (typeof stagger !== 'function') checkNumber(where, 'stagger', stagger, 0);
  checkEnterAndExit(where, options);
  const seconds = checkNumber(where, 'duration', options.duration ?? 0.3, 0);
  const [decay, frequencySquared, duration] = (
    spring
      ? constantsOf(checkOptions(where, checkObject(where, 'spring', spring), SPRING_OPTIONS))
      : [0, 0, seconds]
  ) as number[];
  const curve = curveFor(recipeOf(where, ease(delay(0), easing ?? 'cubicOut')).params as number[]);
  const response = new Float64Array(2);

  /** What `left` and `drift` give. */
  function responseAt(time: number): ArrayLike<number> {
    const part = Math.max(time / duration, 0);
    if (!(part > 0 && part < 1)) return [+(time <= 0), 0];
    response[0] = time;
    progress[0] = part;
    if (spring) {
      springResponse(response, decay, frequencySquared);
      return response;
    }
    curve.apply();
    return [1 - progress[0], time * (1 - part) * Math.exp(-DRIFT_DECAYS * part)];
  }
  return {
    duration,
    enter,
    exit,
    delayAt: (index) =>
      typeof stagger === 'function'
        ? checkNumber(where, 'stagger()', stagger(index), 0)
        : stagger * index,
    left: (time) => responseAt(time)[0],
    drift: (time) => responseAt(time)[1],
    slope: spring ? 0 : (responseAt(MOMENT_SECONDS)[0] - 1) / MOMENT_SECONDS,
  };
}
