// The arithmetic on a chunk of rows. This one source runs as JavaScript, and is compiled by AssemblyScript
// to WebAssembly SIMD, so it keeps to what both understand. After a change, run `npm run build:simd`.
//
// A loop writes `bytes` of float64 at `out`, from as many at each of its other addresses. A pass over a chunk
// costs about the same whatever it does, so each loop does as much as it can.

import { CHUNK_ROWS, FIRST_REGISTER } from './layout.js';
import type { Address, Flag, Integer, Mask, Vector } from './vector.js';
import {
  STRIDE,
  abs,
  add,
  both,
  choose,
  countOf,
  divide,
  equal,
  firstInteger,
  holdsWithin,
  lastInteger,
  less,
  load,
  loadInteger,
  loadOne,
  loadPair,
  loadSingle,
  max,
  min,
  multiply,
  not,
  splat,
  store,
  storeInteger,
  storeOne,
  storeSingle,
  subtract,
  trunc,
} from './vector.js';

/** The steps' EPSILON: times that differ by no more than this count as equal. */
const SAME_TIME = 1e-9;

function isBefore(time: Vector, moment: Vector): Mask {
  return less(add(time, splat(SAME_TIME)), moment);
}

/** NaN becomes 0. The row after an odd count holds anything, and must not lead outside a table. */
function toUnitRange(progress: Vector): Vector {
  return min(max(splat(0), progress), splat(1));
}

/** Within rounding of a turn's start or end, the time since its start is exactly that. */
function sinceStart(time: Vector, start: Vector, duration: Vector): Vector {
  const since = subtract(time, start);
  const isInside = less(splat(SAME_TIME), abs(subtract(since, duration)));
  return choose(isInside, max(since, min(time, splat(0))), duration);
}

/** Where a loop with two results writes the second: in the next register. */
function secondOf(out: Address): Address {
  return out + 8 * (out < 8 * FIRST_REGISTER ? 2 : CHUNK_ROWS);
}

/** The address of a table, from a constant with its first word. */
function tableAt(constant: Address): Address {
  return 8 * firstInteger(load(constant));
}

function lookUp(table: Address, index: Vector): Vector {
  return loadPair(table + 8 * firstInteger(index), table + 8 * lastInteger(index));
}

/** It is exact at both ends. */
function pointOnLine(first: Vector, last: Vector, t: Vector): Vector {
  return choose(equal(t, splat(1)), last, add(first, multiply(subtract(last, first), t)));
}

/** a + b × c. */
export function addProduct(out: Address, bytes: Integer, a: Address, b: Address, c: Address): void {
  for (let at = 0; at < bytes; at += STRIDE)
    store(out + at, add(load(a + at), multiply(load(b + at), load(c + at))));
}

/** The point at `progress` on a line. */
export function goTowards(
  out: Address,
  bytes: Integer,
  start: Address,
  progress: Address,
  end: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE)
    store(out + at, pointOnLine(load(start + at), load(end + at), load(progress + at)));
}

/** Adds the point at `progress` on a line to `sum`. */
export function addLine(
  out: Address,
  bytes: Integer,
  sum: Address,
  progress: Address,
  start: Address,
  end: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const point = pointOnLine(load(start + at), load(end + at), load(progress + at));
    store(out + at, add(load(sum + at), point));
  }
}

/** Adds `weight` times the way from `start` to `end` to `sum`. */
export function addSpan(
  out: Address,
  bytes: Integer,
  sum: Address,
  weight: Address,
  start: Address,
  end: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const span = subtract(load(end + at), load(start + at));
    store(out + at, add(load(sum + at), multiply(span, load(weight + at))));
  }
}

/** Adds the point at `progress` on a cubic Bézier curve to `sum`. It is exact at both ends. */
export function addBezier(
  out: Address,
  bytes: Integer,
  sum: Address,
  progress: Address,
  start: Address,
  control1: Address,
  control2: Address,
  end: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(progress + at);
    const origin = load(start + at);
    const last = load(end + at);
    const first = multiply(splat(3), subtract(load(control1 + at), origin));
    const second = multiply(splat(3), subtract(load(control2 + at), origin));
    const cubic = add(subtract(last, origin), subtract(first, second));
    const square = subtract(second, add(first, first));
    const moved = multiply(add(multiply(add(multiply(cubic, t), square), t), first), t);
    store(out + at, add(load(sum + at), choose(equal(t, splat(1)), last, add(origin, moved))));
  }
}

/** Adds to `sum` how far off the ground a jump of `hops` hops is. */
export function addLift(
  out: Address,
  bytes: Integer,
  sum: Address,
  progress: Address,
  hops: Address,
  height: Address,
): void {
  const one = splat(1);
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(progress + at);
    const along = multiply(t, load(hops + at));
    const hop = subtract(along, trunc(along));
    const lift = multiply(multiply(multiply(splat(4), hop), subtract(one, hop)), load(height + at));
    store(out + at, add(load(sum + at), choose(equal(t, one), splat(0), lift)));
  }
}

/** Adds to `sum` what a blink shows: `hidden` and one more in turn, and `end` when it is over. */
export function addBlink(
  out: Address,
  bytes: Integer,
  sum: Address,
  progress: Address,
  blinks: Address,
  hidden: Address,
  end: Address,
): void {
  const one = splat(1);
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(progress + at);
    const along = multiply(t, load(blinks + at));
    const shown = choose(
      less(splat(0.5 + SAME_TIME), subtract(along, trunc(along))),
      one,
      splat(0),
    );
    store(
      out + at,
      add(load(sum + at), choose(equal(t, one), load(end + at), add(load(hidden + at), shown))),
    );
  }
}

/** Adds to `sum` the whole number at `progress`, where each from `start` to `end` has an equal time. */
export function addFrame(
  out: Address,
  bytes: Integer,
  sum: Address,
  progress: Address,
  start: Address,
  end: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const first = load(start + at);
    const span = subtract(load(end + at), first);
    const along = add(multiply(load(progress + at), add(abs(span), splat(1))), splat(SAME_TIME));
    const passed = min(max(trunc(along), splat(0)), abs(span));
    const frame = choose(less(span, splat(0)), subtract(first, passed), add(first, passed));
    store(out + at, add(load(sum + at), frame));
  }
}

/** A step of no length is always at its end. */
export function progressOf(out: Address, bytes: Integer, time: Address, duration: Address): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const length = load(duration + at);
    store(out + at, choose(equal(length, splat(0)), splat(1), divide(load(time + at), length)));
  }
}

/** The time of a step that begins at `start` plus the constant `shift`, held at 0 before it and at its end after it. */
export function heldTime(
  out: Address,
  bytes: Integer,
  time: Address,
  start: Address,
  shift: Address,
  duration: Address,
): void {
  const later = load(shift);
  for (let at = 0; at < bytes; at += STRIDE) {
    const since = subtract(load(time + at), add(load(start + at), later));
    const length = load(duration + at);
    store(out + at, choose(isBefore(since, length), max(since, splat(0)), length));
  }
}

/** The progress at `heldTime`. */
export function heldProgress(
  out: Address,
  bytes: Integer,
  time: Address,
  start: Address,
  shift: Address,
  duration: Address,
): void {
  const later = load(shift);
  const one = splat(1);
  for (let at = 0; at < bytes; at += STRIDE) {
    const since = subtract(load(time + at), add(load(start + at), later));
    const length = load(duration + at);
    store(out + at, choose(isBefore(since, length), divide(max(since, splat(0)), length), one));
  }
}

/** `after` where the time has reached `start` plus the constant `shift`, and otherwise `before`. */
export function chooseByTime(
  out: Address,
  bytes: Integer,
  before: Address,
  after: Address,
  time: Address,
  start: Address,
  shift: Address,
): void {
  const later = load(shift);
  for (let at = 0; at < bytes; at += STRIDE) {
    const isEarly = isBefore(load(time + at), add(load(start + at), later));
    store(out + at, choose(isEarly, load(before + at), load(after + at)));
  }
}

function raise(base: Vector, factor: Vector, power: Integer): Vector {
  let raised = multiply(base, factor);
  if (power === 2) return raised;
  raised = multiply(raised, factor);
  if (power > 3) raised = multiply(raised, factor);
  if (power > 4) raised = multiply(raised, factor);
  return raised;
}

/** Eases by a constant whole `power` from 2 to 5: in up to the constant progress `pivot`, and out from there. */
export function easeByPower(
  out: Address,
  bytes: Integer,
  progress: Address,
  power: Address,
  pivot: Address,
): void {
  const one = splat(1);
  const exponent = firstInteger(load(power));
  if (loadOne(pivot) === 0.5) {
    for (let at = 0; at < bytes; at += STRIDE) {
      const t = toUnitRange(load(progress + at));
      const base = min(t, subtract(one, t));
      const raised = raise(base, add(base, base), exponent);
      store(out + at, choose(less(t, splat(0.5)), raised, subtract(one, raised)));
    }
    return;
  }
  // Easing out is easing in between two mirrorings, and `origin + sign × t` is a mirroring or nothing.
  const origin = subtract(one, load(pivot));
  const sign = subtract(load(pivot), origin);
  for (let at = 0; at < bytes; at += STRIDE) {
    const base = add(origin, multiply(sign, toUnitRange(load(progress + at))));
    store(out + at, add(origin, multiply(sign, raise(base, base, exponent))));
  }
}

/**
 * Cuts 0..1 into a constant number of `cells`, each with a polynomial in the table whose first word is the
 * constant `table`. One more polynomial is for the end itself. The constant number of `terms` is 4 or 6.
 */
export function easeByTable(
  out: Address,
  bytes: Integer,
  progress: Address,
  cells: Address,
  table: Address,
  terms: Address,
): void {
  const stride = 8 * firstInteger(load(terms));
  const isCubic = loadOne(terms) === 4;
  const count = load(cells);
  const origin = tableAt(table);
  for (let at = 0; at < bytes; at += STRIDE) {
    const along = multiply(toUnitRange(load(progress + at)), count);
    const cell = trunc(along);
    const u = subtract(along, cell);
    const first = origin + stride * firstInteger(cell);
    const last = origin + stride * lastInteger(cell);
    const low = add(loadPair(first, last), multiply(u, loadPair(first + 8, last + 8)));
    let middle = add(loadPair(first + 16, last + 16), multiply(u, loadPair(first + 24, last + 24)));
    const square = multiply(u, u);
    if (!isCubic) {
      const high = add(
        loadPair(first + 32, last + 32),
        multiply(u, loadPair(first + 40, last + 40)),
      );
      middle = add(middle, multiply(square, high));
    }
    store(out + at, add(low, multiply(square, middle)));
  }
}

/**
 * Writes the index of the last stop that each row has reached, and in the next register its part of the way
 * to the following one. The table has the number of buckets, how many there are to a unit, and the highest
 * index. Then it has an index to start from for each bucket and one more, and then the stops.
 */
export function findStop(out: Address, bytes: Integer, places: Address, table: Address): void {
  const head = tableAt(table);
  const buckets = loadPair(head, head);
  const bucketsPerUnit = loadPair(head + 8, head + 8);
  const most = loadPair(head + 16, head + 16);
  const stops = head + 32 + 8 * firstInteger(buckets);
  const parts = secondOf(out);
  for (let at = 0; at < bytes; at += STRIDE) {
    const place = load(places + at);
    const bucket = trunc(min(max(splat(0), multiply(place, bucketsPerUnit)), buckets));
    let index = lookUp(head + 24, bucket);
    let next = lookUp(stops + 8, index);
    for (;;) {
      const isPast = both(less(index, most), not(less(place, next)));
      if (!holdsWithin(isPast, bytes - at)) break;
      index = add(index, choose(isPast, splat(1), splat(0)));
      next = lookUp(stops + 8, index);
    }
    const stop = lookUp(stops, index);
    const side = choose(less(place, stop), splat(0), splat(1));
    store(out + at, index);
    store(
      parts + at,
      choose(equal(next, stop), side, divide(subtract(place, stop), subtract(next, stop))),
    );
  }
}

/** For a constant number of equal `segments`, writes what `findStop` would, with `before` more in front of them. */
export function findSegment(
  out: Address,
  bytes: Integer,
  progress: Address,
  segments: Address,
  before: Address,
): void {
  const count = load(segments);
  const extra = load(before);
  const parts = secondOf(out);
  for (let at = 0; at < bytes; at += STRIDE) {
    const along = multiply(load(progress + at), count);
    const segment = trunc(along);
    store(parts + at, subtract(along, segment));
    store(out + at, add(extra, min(max(splat(-2), segment), add(count, splat(1)))));
  }
}

export function pickFromTable(
  out: Address,
  bytes: Integer,
  indices: Address,
  table: Address,
): void {
  const values = tableAt(table);
  for (let at = 0; at < bytes; at += STRIDE) store(out + at, lookUp(values, load(indices + at)));
}

/** `registers` lists their addresses, as int32. */
export function pickFromRegisters(
  out: Address,
  bytes: Integer,
  indices: Address,
  registers: Address,
): void {
  for (let at = 0; at < bytes; at += 8) {
    const register = loadInteger(registers + 4 * firstInteger(splat(loadOne(indices + at))));
    storeOne(out + at, loadOne(register + at));
  }
}

/** Adds to `sum` the point that is `parts` of the way from a table's value at an index to the next. */
export function addFromTable(
  out: Address,
  bytes: Integer,
  sum: Address,
  indices: Address,
  parts: Address,
  table: Address,
): void {
  const values = tableAt(table);
  for (let at = 0; at < bytes; at += STRIDE) {
    const index = load(indices + at);
    const point = pointOnLine(lookUp(values, index), lookUp(values + 8, index), load(parts + at));
    store(out + at, add(load(sum + at), point));
  }
}

/** The time since a turn's `start`. Only a time below 0 gives one below 0. */
export function timeInTurn(
  out: Address,
  bytes: Integer,
  time: Address,
  start: Address,
  duration: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE)
    store(out + at, sinceStart(load(time + at), load(start + at), load(duration + at)));
}

/** The time of a child that plays at a `rate`. */
export function timeAtRate(
  out: Address,
  bytes: Integer,
  time: Address,
  rate: Address,
  duration: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const scaled = multiply(load(time + at), load(rate + at));
    store(out + at, sinceStart(scaled, splat(0), load(duration + at)));
  }
}

/** The time of a spawn's child. Only the longest children follow an overshoot past the end. */
export function timeInBranch(
  out: Address,
  bytes: Integer,
  time: Address,
  duration: Address,
  longest: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(time + at);
    const length = load(duration + at);
    const overshoots = both(not(isBefore(length, load(longest + at))), isBefore(length, t));
    store(out + at, choose(both(not(isBefore(t, length)), not(overshoots)), length, t));
  }
}

/** The time of a yoyo's child, which lasts for `half`. */
export function timeInYoyo(out: Address, bytes: Integer, time: Address, half: Address): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(time + at);
    const length = load(half + at);
    const mirrored = min(t, max(subtract(add(length, length), t), splat(0)));
    store(out + at, choose(isBefore(mirrored, length), mirrored, length));
  }
}

/** Writes the time in the present lap, and in the next register how many laps are over, up to `most`. */
export function timeInLap(
  out: Address,
  bytes: Integer,
  time: Address,
  duration: Address,
  most: Address,
): void {
  const laps = secondOf(out);
  for (let at = 0; at < bytes; at += STRIDE) {
    const t = load(time + at);
    const length = load(duration + at);
    const over = min(
      trunc(divide(add(max(t, splat(0)), splat(SAME_TIME)), length)),
      load(most + at),
    );
    store(laps + at, over);
    store(out + at, sinceStart(t, multiply(over, length), length));
  }
}

/** Adds 1 to `sum` where the time has reached a moment. A time below 0 counts as 0. */
export function countReached(
  out: Address,
  bytes: Integer,
  sum: Address,
  time: Address,
  moment: Address,
): void {
  for (let at = 0; at < bytes; at += STRIDE) {
    const isEarly = isBefore(max(load(time + at), splat(0)), load(moment + at));
    store(out + at, add(load(sum + at), choose(isEarly, splat(0), splat(1))));
  }
}

/** Whether any row's time is before a moment. */
export function isAnyBefore(bytes: Integer, time: Address, moment: Address): Flag {
  for (let at = 0; at < bytes; at += STRIDE)
    if (holdsWithin(isBefore(load(time + at), load(moment + at)), bytes - at)) return true;
  return false;
}

/** Whether two registers differ for any row. NaN differs from everything. */
export function differ(bytes: Integer, a: Address, b: Address): Flag {
  for (let at = 0; at < bytes; at += STRIDE)
    if (holdsWithin(not(equal(load(a + at), load(b + at))), bytes - at)) return true;
  return false;
}

/** Lists as int32 the rows for which two registers differ, and returns how many those are. */
export function listChanged(out: Address, bytes: Integer, a: Address, b: Address): Integer {
  let end = out;
  for (let first = 0; first < bytes; first += STRIDE) {
    if (!holdsWithin(not(equal(load(a + first), load(b + first))), bytes - first)) continue;
    for (let at = first; at < first + STRIDE && at < bytes; at += 8) {
      storeInteger(end, at >> 3);
      end += 4 * countOf(loadOne(a + at) !== loadOne(b + at));
    }
  }
  return (end - out) >> 2;
}

/** Repeats a constant. */
export function fill(out: Address, bytes: Integer, constant: Address): void {
  const value = load(constant);
  for (let at = 0; at < bytes; at += STRIDE) store(out + at, value);
}

/** Turns float32 into float64. */
export function widen(out: Address, bytes: Integer, singles: Address): void {
  for (let at = 0; at < bytes; at += STRIDE) store(out + at, loadSingle(singles + (at >> 1)));
}

/** Writes a + b as float32, and says whether any may be as large as the constant `size`. */
export function narrowSum(
  out: Address,
  bytes: Integer,
  a: Address,
  b: Address,
  size: Address,
): Flag {
  let largest = splat(0);
  for (let at = 0; at < bytes; at += STRIDE) {
    const sum = add(load(a + at), load(b + at));
    storeSingle(out + (at >> 1), sum);
    largest = max(largest, abs(sum));
  }
  return holdsWithin(not(less(largest, load(size))), STRIDE);
}

// The loops below work on lists of places. A place is an int32: the bytes before a row in its register.

/**
 * Lists the rows' places in the order of their `turns`. `ends` has an int32 for each turn and one more, all 0.
 * They become the bytes of the list up to the end of each turn.
 */
export function sortByTurn(
  out: Address,
  bytes: Integer,
  turns: Address,
  ends: Address,
  turnCount: Integer,
): void {
  for (let at = 0; at < bytes; at += 8) {
    const next = ends + 4 + 4 * firstInteger(splat(loadOne(turns + at)));
    storeInteger(next, loadInteger(next) + 4);
  }
  for (let end = ends + 4; end < ends + 4 * turnCount; end += 4)
    storeInteger(end, loadInteger(end) + loadInteger(end - 4));
  for (let at = 0; at < bytes; at += 8) {
    const end = ends + 4 * firstInteger(splat(loadOne(turns + at)));
    const filled = loadInteger(end);
    storeInteger(out + filled, at);
    storeInteger(end, filled + 4);
  }
}

/** Picks the numbers at some places. */
export function gather(out: Address, bytes: Integer, values: Address, places: Address): void {
  for (let at = 0; at < bytes; at += 8)
    storeOne(out + at, loadOne(values + loadInteger(places + (at >> 1))));
}

/** Picks the places at some places. */
export function gatherPlaces(out: Address, bytes: Integer, list: Address, places: Address): void {
  for (let at = 0; at < bytes >> 1; at += 4)
    storeInteger(out + at, loadInteger(list + (loadInteger(places + at) >> 1)));
}

/** Adds numbers to those at some places. */
export function scatter(out: Address, bytes: Integer, values: Address, places: Address): void {
  for (let at = 0; at < bytes; at += 8) {
    const to = out + loadInteger(places + (at >> 1));
    storeOne(to, loadOne(to) + loadOne(values + at));
  }
}
