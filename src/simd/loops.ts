// The arithmetic on a chunk of rows. This one source runs as JavaScript, and is compiled by AssemblyScript
// to WebAssembly SIMD, so it keeps to what both understand. After a change, run `npm run build:simd`.
//
// A loop writes `count` float64 at the address `out`. Its other arguments are operands, which `read` explains.

import { CHUNK_ROWS, FIRST_REGISTER } from './layout.js';
import type { Flag, Integer, Mask, Vector } from './vector.js';
import {
  WIDTH,
  abs,
  add,
  both,
  choose,
  divide,
  equal,
  holdsWithin,
  less,
  load,
  loadSingle,
  max,
  min,
  multiply,
  not,
  splat,
  store,
  storeSingle,
  subtract,
  toSingle,
  trunc,
} from './vector.js';

/** The steps' EPSILON: times that differ by no more than this count as equal. */
const SAME_TIME = 1e-9;

/**
 * An operand is the address of a register, or of one number for all rows, or minus the float32 index of a
 * register that holds float32.
 */
function read(operand: Integer, row: Integer): Vector {
  if (operand < 0) return loadSingle(row - operand);
  return load(operand < FIRST_REGISTER ? operand : operand + row);
}

function hasReached(time: Vector, moment: Vector): Mask {
  return not(less(add(time, splat(SAME_TIME)), moment));
}

/** a + b × c. */
export function addProduct(out: Integer, count: Integer, a: Integer, b: Integer, c: Integer): void {
  for (let row = 0; row < count; row += WIDTH)
    store(out + row, add(read(a, row), multiply(read(b, row), read(c, row))));
}

/** Adds the point at `progress` on a line to `sum`. It is exact at both ends. */
export function addLine(
  out: Integer,
  count: Integer,
  sum: Integer,
  progress: Integer,
  start: Integer,
  end: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(progress, row);
    const first = read(start, row);
    const last = read(end, row);
    const point = choose(equal(t, splat(1)), last, add(first, multiply(subtract(last, first), t)));
    store(out + row, add(read(sum, row), point));
  }
}

/** Adds `weight` times the way from `start` to `end` to `sum`. */
export function addSpan(
  out: Integer,
  count: Integer,
  sum: Integer,
  weight: Integer,
  start: Integer,
  end: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const span = subtract(read(end, row), read(start, row));
    store(out + row, add(read(sum, row), multiply(span, read(weight, row))));
  }
}

/** Adds the point at `progress` on a cubic Bézier curve to `sum`. It is exact at both ends. */
export function addBezier(
  out: Integer,
  count: Integer,
  sum: Integer,
  progress: Integer,
  start: Integer,
  control1: Integer,
  control2: Integer,
  end: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(progress, row);
    const origin = read(start, row);
    const last = read(end, row);
    const first = multiply(splat(3), subtract(read(control1, row), origin));
    const second = multiply(splat(3), subtract(read(control2, row), origin));
    const cubic = add(subtract(last, origin), subtract(first, second));
    const square = subtract(second, add(first, first));
    const moved = multiply(add(multiply(add(multiply(cubic, t), square), t), first), t);
    store(out + row, add(read(sum, row), choose(equal(t, splat(1)), last, add(origin, moved))));
  }
}

/** The height of a jump of `hops` hops, as a part of its full height. */
export function liftOfJump(out: Integer, count: Integer, progress: Integer, hops: Integer): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(progress, row);
    const along = multiply(t, read(hops, row));
    const hop = subtract(along, trunc(along));
    const lift = multiply(multiply(splat(4), hop), subtract(splat(1), hop));
    store(out + row, choose(equal(t, splat(1)), splat(0), lift));
  }
}

/** A step of no length is always at its end. */
export function progressOf(out: Integer, count: Integer, time: Integer, duration: Integer): void {
  for (let row = 0; row < count; row += WIDTH) {
    const length = read(duration, row);
    store(out + row, choose(equal(length, splat(0)), splat(1), divide(read(time, row), length)));
  }
}

/** Eases by a whole power from 2 to 5: in up to the progress `pivot`, and out from there. */
export function easeByPower(
  out: Integer,
  count: Integer,
  progress: Integer,
  power: Integer,
  pivot: Integer,
): void {
  const one = splat(1);
  const turn = read(pivot, 0);
  const scale = choose(equal(turn, splat(0.5)), splat(2), one);
  const isCubic = holdsWithin(less(splat(2), read(power, 0)), 1);
  const isQuartic = holdsWithin(less(splat(3), read(power, 0)), 1);
  const isQuintic = holdsWithin(less(splat(4), read(power, 0)), 1);
  for (let row = 0; row < count; row += WIDTH) {
    const t = min(max(read(progress, row), splat(0)), one);
    const isIn = less(t, turn);
    const base = choose(isIn, t, subtract(one, t));
    const factor = multiply(base, scale);
    let raised = multiply(base, factor);
    if (isCubic) raised = multiply(raised, factor);
    if (isQuartic) raised = multiply(raised, factor);
    if (isQuintic) raised = multiply(raised, factor);
    store(out + row, choose(isIn, raised, subtract(one, raised)));
  }
}

/** Holds a time at 0 before an action, and at its `duration` after it. */
export function clampTime(out: Integer, count: Integer, time: Integer, duration: Integer): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(time, row);
    const length = read(duration, row);
    store(out + row, choose(hasReached(t, length), length, max(t, splat(0))));
  }
}

/** The time since a turn's `start`. Within rounding of the turn's start or end, it is exactly that. */
export function timeInTurn(
  out: Integer,
  count: Integer,
  time: Integer,
  start: Integer,
  duration: Integer,
): void {
  const zero = splat(0);
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(time, row);
    const length = read(duration, row);
    const since = subtract(t, read(start, row));
    const isInside = less(splat(SAME_TIME), abs(subtract(since, length)));
    store(out + row, choose(isInside, choose(less(zero, t), max(since, zero), since), length));
  }
}

/** The time of a spawn's child. Only the longest children follow an overshoot past the end. */
export function timeInBranch(
  out: Integer,
  count: Integer,
  time: Integer,
  duration: Integer,
  longest: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(time, row);
    const length = read(duration, row);
    const overshoots = both(hasReached(length, read(longest, row)), not(hasReached(length, t)));
    store(out + row, choose(both(hasReached(t, length), not(overshoots)), length, t));
  }
}

/** The time of a yoyo's child, which lasts for `half`. */
export function timeInYoyo(out: Integer, count: Integer, time: Integer, half: Integer): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = read(time, row);
    const length = read(half, row);
    const mirrored = min(t, max(subtract(add(length, length), t), splat(0)));
    store(out + row, choose(hasReached(mirrored, length), length, mirrored));
  }
}

/** How many laps are over, up to `most`. */
export function lapsOver(
  out: Integer,
  count: Integer,
  time: Integer,
  duration: Integer,
  most: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const t = add(max(read(time, row), splat(0)), splat(SAME_TIME));
    store(out + row, min(trunc(divide(t, read(duration, row))), read(most, row)));
  }
}

/** Adds 1 to `sum` where the time has reached a moment. A time below 0 has reached `earliest`. */
export function countReached(
  out: Integer,
  count: Integer,
  sum: Integer,
  time: Integer,
  moment: Integer,
  earliest: Integer,
): void {
  for (let row = 0; row < count; row += WIDTH) {
    const reached = hasReached(max(read(time, row), read(earliest, row)), read(moment, row));
    store(out + row, add(read(sum, row), choose(reached, splat(1), splat(0))));
  }
}

/** Whether two operands differ for any row. NaN differs from everything. */
export function differ(count: Integer, a: Integer, b: Integer): Flag {
  for (let row = 0; row < count; row += WIDTH)
    if (holdsWithin(not(equal(read(a, row), read(b, row))), count - row)) return true;
  return false;
}

/**
 * Writes what a frame holds, from the float32 index `out`: the values, and CHUNK_ROWS further on, how
 * far each has come from `previous`. That is 0 where `previous` is NaN. It says whether any value is new.
 */
export function toFrame(out: Integer, count: Integer, values: Integer, previous: Integer): Flag {
  let isNew = false;
  for (let row = 0; row < count; row += WIDTH) {
    const value = toSingle(read(values, row));
    const change = subtract(value, read(previous, row));
    storeSingle(out + row, value);
    storeSingle(out + CHUNK_ROWS + row, choose(equal(change, change), change, splat(0)));
    if (!isNew) isNew = holdsWithin(not(equal(change, splat(0))), count - row);
  }
  return isNew;
}
