// The formula of each kind of leaf, for one channel at a time. The steps define these motions, and a seeded
// property test holds the two together.

import { BLINKING, VISIBLE, Y, clampOutput, visibleAtRest } from '../../channels.js';
import { NEARLY_SETTLED, springResponse } from '../../math/spring.js';
import { ON, TOGGLE } from '../../protocol/ops.js';
import { Blink, Frames, Switch } from '../steps/discrete.js';
import { Drift } from '../steps/drift.js';
import type { Leaf } from '../steps/leaf.js';
import { By, From, Multiply, To, TurnTo, Tween, shortestTurn } from '../steps/linear.js';
import { MixFrom } from '../steps/mix.js';
import { Bezier, Jump, Spline, Spring, Table } from '../steps/nonlinear.js';
import { Orbit, Pose } from '../steps/spatial.js';
import { drift } from './drift.js';
import { Choices, Stops } from './lookup.js';
import { NO_FORMULA, jumpsOf, need, retimed, together, type Part } from './part.js';
import { Quantity, ZERO, agree, derive, times } from './quantity.js';
import { ROWS_WORTH_FITTING, exactShape, fittedShape, type InPlace, type Shape } from './shape.js';
import { orbit, slerp } from './spatial.js';
import { UNIT, addressOf, secondOf, work } from './workspace.js';

/** What a leaf is compiled from. An `index` is that of one of its channels. */
export interface LeafInputs {
  readonly rows: number;
  readonly duration: Quantity;
  readonly param: (at: number) => Quantity;
  /** A parameter that must be the same for all rows. */
  readonly fixed: (at: number) => number;
  readonly output: (index: number) => number;
  /** The value that the leaf reads when its turn comes. It is 0 for a leaf that only adds. */
  readonly start: (index: number) => Quantity;
  readonly velocity: (index: number) => Quantity;
}

/** How a leaf moves one channel. */
export interface Stroke {
  readonly first: Quantity;
  readonly end: Quantity;
  /** How often it jumps after its start, or NaN if it does nothing else. */
  readonly jumps?: number;
}

export interface LeafFormula {
  /** Its time is the leaf's progress. */
  readonly part: Part;
  readonly strokes: readonly Stroke[];
  /** Whether it would move a channel by differences, so that other steps may add to it. */
  readonly shares: boolean;
}

function line(output: number, first: Quantity, end: Quantity): Part {
  return (progress, sums) => sums.addLine(output, progress, first, end);
}

function lines(leaf: Leaf, inputs: LeafInputs, ends: (index: number) => Quantity[]): LeafFormula {
  const strokes = leaf.channels.map((_, index) => {
    const [first, end] = ends(index);
    return { first, end };
  });
  const parts = strokes.map(({ first, end }, index) => line(inputs.output(index), first, end));
  return { part: together(parts), strokes, shares: true };
}

function jump(leaf: Leaf, inputs: LeafInputs): LeafFormula {
  const { param, output, start } = inputs;
  const straight = lines(leaf, inputs, (index) => [start(index), param(3 + index)]);
  const index = leaf.channels.indexOf(Y);
  if (index < 0) return straight;
  const [height, hops, y] = [param(1), param(2), output(index)];
  // If the last hop is not whole, y drops to the end point at once.
  const drops = !derive(hops, ZERO, (count) => count % 1).is(0);
  const lift: Part = (progress, sums) => {
    const { used, loops } = work;
    sums.apply(loops.addLift, y, progress, work.load(hops), work.load(height));
    if (drops) sums.apply(loops.countReached, jumpsOf(y), progress, UNIT);
    work.used = used;
  };
  return {
    part: together([straight.part, lift]),
    strokes: straight.strokes.with(index, { ...straight.strokes[index], jumps: +drops }),
    shares: true,
  };
}

function bezier(leaf: Leaf, { param, output, start }: LeafInputs): LeafFormula {
  const strokes = leaf.channels.map((_, index) => ({
    first: start(index),
    end: param(4 + 3 * index),
  }));
  const parts = strokes.map(({ first, end }, index): Part => {
    const [control1, control2, out] = [param(2 + 3 * index), param(3 + 3 * index), output(index)];
    return (progress, sums) => {
      const { used, loops } = work;
      const origin = work.load(first);
      const second = work.load(control1);
      sums.apply(
        loops.addBezier,
        out,
        progress,
        origin,
        second,
        work.load(control2),
        work.load(end),
      );
      work.used = used;
    };
  });
  return { part: together(parts), strokes, shares: true };
}

function spline(leaf: Leaf, { param, output }: LeafInputs): LeafFormula {
  const count = (leaf.params.length - 2) / leaf.channels.length;
  const last = count - 1;
  const segmentCount = new Quantity(last);
  const outward = derive(param(1), ZERO, (tension) => (1 - tension) / 6);
  const inward = times(outward, -1);
  // Four more of each end point are for the neighbours of the segments that an overshoot reaches.
  const columns = leaf.channels.map((_, index) => {
    const own = Array.from({ length: count }, (_point, at) => param(2 + index * count + at));
    return Array.from(
      { length: count + 8 },
      (_point, at) => own[Math.min(Math.max(at - 4, 0), last)],
    );
  });
  const points = columns.map((column) => new Choices(column));
  const outputs = leaf.channels.map((_, index) => output(index));
  const part: Part = (progress, sums) => {
    const { used, loops } = work;
    const segments = work.apply(
      loops.findSegment,
      work.takePair(),
      progress,
      work.load(segmentCount),
      work.loadInteger(4),
    );
    for (let index = 0, mark = work.used; index < points.length; index++, work.used = mark) {
      const own = points[index];
      const from = own.pick(segments);
      const to = own.pick(segments, 1);
      // A segment is the Bézier curve whose controls lie along the lines between its ends' neighbours.
      const first = work.apply(
        loops.addSpan,
        work.take(),
        from,
        work.load(outward),
        own.pick(segments, -1),
        to,
      );
      const second = work.apply(
        loops.addSpan,
        work.take(),
        to,
        work.load(inward),
        from,
        own.pick(segments, 2),
      );
      sums.apply(loops.addBezier, outputs[index], secondOf(segments), from, first, second, to);
    }
    work.used = used;
  };
  const strokes = columns.map((column) => ({ first: column[0], end: column[column.length - 1] }));
  return { part, strokes, shares: true };
}

function table(leaf: Leaf, { param, fixed, output }: LeafInputs): LeafFormula {
  const count = leaf.params.length / (leaf.channels.length + 1);
  need(count > 1);
  const values = Float64Array.from({ length: count }, (_, stop) => fixed(stop));
  const stops = new Stops(values, count - 2);
  const firstStop = Math.min(values.lastIndexOf(0), count - 2);
  const channels = leaf.channels.map((_, index) => {
    const column = Array.from(values, (_stop, stop) => param((index + 1) * count + stop));
    // Two different values at one stop are a jump.
    let jumps = 0;
    const jumpsBefore = column.map((value, stop) => {
      const isCorner = stop > firstStop && stop < count - 1 && values[stop] === values[stop - 1];
      if (isCorner && !agree(value, column[stop - 1])) jumps++;
      return new Quantity(jumps);
    });
    return {
      output: output(index),
      values: new Choices(column),
      jumps: jumps ? new Choices(jumpsBefore) : undefined,
      stroke: { first: column[firstStop], end: column[count - 1], jumps },
    };
  });
  const part: Part = (progress, sums) => {
    const { used, loops } = work;
    const segments = stops.find(progress);
    for (let index = 0, mark = work.used; index < channels.length; index++, work.used = mark) {
      const { output: out, values: column, jumps } = channels[index];
      column.addBetween(segments, secondOf(segments), sums, out);
      if (jumps) sums.apply(loops.addProduct, jumpsOf(out), jumps.pick(segments), UNIT);
    }
    work.used = used;
  };
  return { part, strokes: channels.map(({ stroke }) => stroke), shares: true };
}

const response = /* @__PURE__ */ new Float64Array(2);

/** Turns a progress in `response[0]` into the part of the way gone, and into the offset for a unit velocity. */
function respond(decay: number, frequencySquared: number, duration: number): void {
  if (response[0] >= 1) return response.set([1, 0]);
  response[0] = Math.max(response[0], 0) * duration;
  springResponse(response, decay, frequencySquared);
  response[0] = 1 - response[0];
}

/** `which` is the index of one of `respond`'s results. */
function shapeOfSpring({ rows, param, duration }: LeafInputs, which: number): Shape {
  const [decay, frequency] = [param(0), param(1)];
  if (decay.column ?? frequency.column ?? duration.column) {
    return (progress) => {
      const out = addressOf(work.take());
      const from = work.spread(progress);
      for (let index = 0; index < work.count; index++) {
        const row = work.rowAt(index);
        response[0] = work.f64[from + index];
        respond(decay.at(row), frequency.at(row), duration.at(row));
        work.f64[out + index] = response[which];
      }
      return out;
    };
  }
  const apply: InPlace = (io) => {
    response[0] = io[0];
    respond(decay.offset, frequency.offset, duration.offset);
    io[0] = response[which];
  };
  if (rows < ROWS_WORTH_FITTING) return exactShape(apply);
  const key = `spring ${decay.offset} ${frequency.offset} ${duration.offset}`;
  return fittedShape(`${key} ${which}`, apply);
}

/** It is on while a velocity is being measured. A spring that is about to end then counts as at rest, as its step does. */
export const probe = { isOn: false };
const settle = /* @__PURE__ */ exactShape((io) => {
  if (io[0] > NEARLY_SETTLED) io[0] = 1;
});

function spring(leaf: Leaf, inputs: LeafInputs): LeafFormula {
  const { param, output, start } = inputs;
  const straight = lines(leaf, inputs, (index) => [start(index), param(2 + index)]);
  const kicks = leaf.channels.flatMap((_, index): Part[] => {
    const given = param(2 + leaf.channels.length + index);
    const isGiven = !Number.isNaN(given.at(0));
    need(!given.column?.values.some(Number.isNaN));
    const velocity = isGiven ? given : inputs.velocity(index);
    const out = output(index);
    return velocity.is(0) ? [] : [(offset, sums) => sums.add(out, velocity, offset)];
  });
  const parts = [retimed(shapeOfSpring(inputs, 0), straight.part)];
  if (kicks.length) parts.push(retimed(shapeOfSpring(inputs, 1), together(kicks)));
  const part = together(parts);
  return {
    ...straight,
    part: (progress, sums) => (probe.isOn ? retimed(settle, part) : part)(progress, sums),
  };
}

function blink({ param, output, start }: LeafInputs): LeafFormula {
  const [blinks, out] = [param(0), output(0)];
  const end = derive(start(0), ZERO, (value) => clampOutput(VISIBLE, visibleAtRest(value)));
  const hidden = derive(end, ZERO, (value) => BLINKING * (1 + value));
  const part: Part = (progress, sums) => {
    const { used, loops } = work;
    sums.apply(loops.addBlink, out, progress, work.load(blinks), work.load(hidden), work.load(end));
    work.used = used;
  };
  return { part, strokes: [{ first: hidden, end, jumps: NaN }], shares: false };
}

function frames({ param, output }: LeafInputs): LeafFormula {
  const [first, end, out] = [param(0), param(1), output(0)];
  const part: Part = (progress, sums) => {
    const { used, loops } = work;
    sums.apply(loops.addFrame, out, progress, work.load(first), work.load(end));
    work.used = used;
  };
  return { part, strokes: [{ first, end, jumps: NaN }], shares: false };
}

const AXES = [0, 1, 2];

function pose(leaf: Leaf, { param, output, start }: LeafInputs): LeafFormula {
  const strokes = leaf.channels.map((_, index) => ({ first: start(index), end: param(index) }));
  const turn = slerp([...AXES.map(start), ...AXES.map(param)], AXES.map(output));
  const others = strokes.slice(3).map(({ first, end }, at) => line(output(3 + at), first, end));
  return { part: together([turn.part, ...others]), strokes, shares: false };
}

function orbiting(leaf: Leaf, { param, output, start }: LeafInputs): LeafFormula {
  const params = leaf.params.map((_, at) => param(at));
  const needsPosition = params.some((each) => Number.isNaN(each.at(0)) || !!each.column);
  const position = AXES.map((axis) => (needsPosition ? start(3 + axis) : ZERO));
  const outputs = leaf.channels.map((_, index) => output(index));
  const { part, valuesAt } = orbit([...params, ...position], outputs);
  const [firsts, ends] = [0, 1].map(valuesAt);
  return { part, strokes: firsts.map((first, at) => ({ first, end: ends[at] })), shares: false };
}

function switched(leaf: Leaf, { fixed, start }: LeafInputs): Quantity {
  const state = fixed(0);
  if (leaf.channels[0] !== VISIBLE)
    return derive(start(0), ZERO, (scale) =>
      state === ON ? 0 - Math.abs(scale) : Math.abs(scale),
    );
  if (state !== TOGGLE) return new Quantity(state);
  return derive(start(0), ZERO, (visible) => 1 - clampOutput(VISIBLE, visible));
}

/** It throws NO_FORMULA for a leaf that reads another node, runs a user's code or blends text. */
export function compileLeaf(leaf: Leaf, inputs: LeafInputs): LeafFormula {
  const { param, start } = inputs;
  const straight = (ends: (index: number) => Quantity[], shares = true): LeafFormula => ({
    ...lines(leaf, inputs, ends),
    shares,
  });
  if (leaf instanceof By || leaf instanceof To) return straight((at) => [start(at), param(at)]);
  if (leaf instanceof Tween) return straight((at) => [param(2 * at), param(2 * at + 1)]);
  if (leaf instanceof MixFrom) throw NO_FORMULA;
  if (leaf instanceof From) return straight((at) => [param(at), start(at)], false);
  if (leaf instanceof TurnTo) {
    return straight((at) => {
      const first = derive(start(at), ZERO, (angle) => angle % 360);
      return [first, derive(first, param(at), shortestTurn)];
    });
  }
  if (leaf instanceof Multiply)
    return straight((at) => [start(at), derive(start(at), param(at), (a, b) => a * b)], false);
  if (leaf instanceof Switch) return straight(() => [start(0), switched(leaf, inputs)], false);
  if (leaf instanceof Jump) return jump(leaf, inputs);
  if (leaf instanceof Bezier) return bezier(leaf, inputs);
  if (leaf instanceof Spline) return spline(leaf, inputs);
  if (leaf instanceof Table) return table(leaf, inputs);
  if (leaf instanceof Spring) return spring(leaf, inputs);
  if (leaf instanceof Drift) return { ...drift(leaf, inputs), shares: true };
  if (leaf instanceof Blink) return blink(inputs);
  if (leaf instanceof Frames) return frames(inputs);
  if (leaf instanceof Pose) return pose(leaf, inputs);
  if (leaf instanceof Orbit) return orbiting(leaf, inputs);
  throw NO_FORMULA;
}
