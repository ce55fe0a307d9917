import { driftResponse } from '../../math/drift.js';
import { ANGLE, DRAG, FIRST_RATE, SPEED, shareOf } from '../steps/drift.js';
import type { Leaf } from '../steps/leaf.js';
import type { Part } from './part.js';
import { ZERO, derive, plus, times, type Quantity } from './quantity.js';
import { NOTHING, addressOf, secondOf, work, type Operand } from './workspace.js';

interface DriftInputs {
  readonly duration: Quantity;
  readonly param: (at: number) => Quantity;
  readonly output: (index: number) => number;
}

const io = /* @__PURE__ */ new Float64Array(2);
const product = (a: number, b: number): number => a * b;

/** One of `driftResponse`'s results at the end. */
function responseAtEnd(duration: Quantity, drag: Quantity, which: number): Quantity {
  return derive(duration, drag, (seconds, own) => {
    io[0] = seconds;
    io[1] = own;
    driftResponse(io);
    return io[which];
  });
}

/** Takes a pair of registers for `driftResponse`'s results at some times. */
function respond(time: Operand, drag: Quantity): Operand {
  const { f64 } = work;
  const carried = addressOf(work.takePair());
  const fallen = secondOf(carried);
  const moments = work.spread(time);
  const drags = work.loadSpread(drag);
  for (let index = 0; index < work.count; index++) {
    io[0] = f64[moments + index];
    io[1] = f64[drags + index];
    driftResponse(io);
    f64[carried + index] = io[0];
    f64[fallen + index] = io[1];
  }
  return carried;
}

/** The formula of a drift, whose time is the progress, and where it takes each channel. */
export function drift(
  { channels }: Leaf,
  { duration, param, output }: DriftInputs,
): { part: Part; strokes: { first: Quantity; end: Quantity }[] } {
  const drag = param(DRAG);
  const outputs = channels.map((_, index) => output(index));
  const gravities = channels.map((_, index) => param(FIRST_RATE + 2 * index + 1));
  const velocities = channels.map((channel, index) => {
    const aim = (speed: number, angle: number): number => speed && speed * shareOf(channel, angle);
    return plus(param(FIRST_RATE + 2 * index), derive(param(SPEED), param(ANGLE), aim));
  });
  const falls = gravities.some((gravity) => !gravity.is(0));
  const carriedAtEnd = responseAtEnd(duration, drag, 0);
  const fallenAtEnd = falls ? responseAtEnd(duration, drag, 1) : ZERO;
  // With no drag, what `pulls` are multiplied by is the square of the time.
  const pulls = gravities.map((gravity) => times(gravity, drag.is(0) ? 0.5 : 1));
  const part: Part = (progress, sums) => {
    const { used, loops } = work;
    let carried = work.apply(loops.addProduct, work.take(), NOTHING, progress, work.load(duration));
    let fallen = NOTHING;
    if (!drag.is(0)) fallen = secondOf((carried = respond(carried, drag)));
    else if (falls) {
      fallen = work.apply(loops.addProduct, work.take(), NOTHING, carried, carried);
    }
    for (let index = 0; index < outputs.length; index++) {
      if (!velocities[index].is(0)) sums.add(outputs[index], velocities[index], carried);
      if (!gravities[index].is(0)) sums.add(outputs[index], pulls[index], fallen);
    }
    work.used = used;
  };
  const strokes = channels.map((_, index) => ({
    first: ZERO,
    end: plus(
      derive(velocities[index], carriedAtEnd, product),
      gravities[index].is(0) ? ZERO : derive(gravities[index], fallenAtEnd, product),
    ),
  }));
  return { part, strokes };
}
