// Parts for steps that follow one another.

import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON } from '../cursor.js';
import { Stops } from './lookup.js';
import { holding, retimed, together, type Compiled, type Outputs, type Part } from './part.js';
import { Quantity, ZERO, plus, times } from './quantity.js';
import { NOTHING, Sums, UNIT, addressOf, isConstant, work, type Operand } from './workspace.js';

/** With more turns than this, searching for each row's costs less than comparing all rows with each start. */
const MOST_COMPARED = 8;
const SLACK = /* @__PURE__ */ new Quantity(EPSILON);

/** Returns what finds the turn of each row. A time before `earliest` counts as that. */
function turnFinder(starts: readonly Quantity[], earliest: Quantity): (time: Operand) => Operand {
  if (starts.length > MOST_COMPARED && starts.every(({ column }) => !column)) {
    const stops = new Stops(Float64Array.from(starts, ({ offset }) => offset));
    return (time) => {
      const late = work.apply(work.loops.addProduct, work.take(), time, work.load(SLACK), UNIT);
      return stops.find(late, starts.length - 1);
    };
  }
  return (time) => {
    const { countReached } = work.loops;
    const register = work.take();
    const floor = work.load(earliest);
    let turns = NOTHING;
    for (let turn = 1, { used } = work; turn < starts.length; turn++, work.used = used)
      turns = work.apply(countReached, register, turns, time, work.load(starts[turn]), floor);
    return turns;
  };
}

/**
 * A part that gives each row to the one of `parts` whose start it has reached last. Rows that are in different
 * turns are sorted by turn, so that a row costs the same however many turns there are.
 */
export function inTurns(
  starts: readonly Quantity[],
  parts: readonly Part[],
  outputs: readonly number[],
  earliest = ZERO,
): Part {
  if (parts.length === 1) return parts[0];
  const findTurns = turnFinder(starts, earliest);
  const own = new Sums(outputs);
  /** Where in the sorted rows each turn ends. */
  const ends = new Int32Array(parts.length + 1);

  /** Lists the rows' places in the present selection from `places` on, and the rows themselves after those. */
  function sortRows(turns: Operand, places: number): void {
    const { f64, i32, count, list, first } = work;
    ends.fill(0);
    for (let index = 0; index < count; index++) ends[(f64[turns + index] | 0) + 1]++;
    for (let turn = 1; turn < ends.length; turn++) ends[turn] += ends[turn - 1];
    for (let index = 0; index < count; index++) {
      const at = places + ends[f64[turns + index] | 0]++;
      i32[at] = index;
      i32[at + CHUNK_ROWS] = list ? i32[list + index] : first + index;
    }
  }

  function addTurn(turn: number, times: number, places: number, sums: Sums): void {
    const { f64, i32, count } = work;
    const time = addressOf(work.take());
    for (let index = 0; index < count; index++)
      f64[time + index] = f64[times + i32[places + index]];
    own.open();
    parts[turn](time, own);
    for (let each = 0; each < outputs.length; each++) {
      const from = own.operands[outputs[each]];
      const to = sums.operands[outputs[each]];
      const step = +!isConstant(from);
      if (from === NOTHING) continue;
      for (let index = 0; index < count; index++)
        f64[to + i32[places + index]] += f64[from + step * index];
    }
  }

  return (time, sums) => {
    const { used, count, list } = work;
    const turns = findTurns(time);
    if (isConstant(turns) || !work.loops.differ(count, turns, work.loadNumber(work.f64, turns))) {
      const turn = work.f64[turns] | 0;
      work.used = used;
      return parts[turn](time, sums);
    }
    const places = 2 * addressOf(work.take());
    sortRows(turns, places);
    const times = work.spread(time);
    for (let each = 0; each < outputs.length; each++) sums.spread(outputs[each]);
    for (let turn = 0, begin = 0, mark = work.used; turn < parts.length; begin = ends[turn++]) {
      work.count = ends[turn] - begin;
      work.list = places + CHUNK_ROWS + begin;
      if (work.count) addTurn(turn, times, places + begin, sums);
      work.used = mark;
    }
    work.count = count;
    work.list = list;
    work.used = used;
  };
}

/** The registers that `inTurns` takes besides its parts' own. */
export const registersForTurns = (outputs: Outputs): number => 12 + outputs.size;

const isWait = ({ ends }: Compiled): boolean => !ends.size;

/** A step that goes on from `start`. Outside its own time it holds its first or last values. */
function clamped({ part, duration }: Compiled, start: Quantity): Part {
  return retimed((time) => {
    const { timeInTurn, clampTime } = work.loops;
    const register = work.take();
    const length = work.load(duration);
    const since = work.apply(timeInTurn, register, time, work.load(start), length);
    return work.apply(clampTime, register, since, length);
  }, part);
}

/** Steps that follow one another. `before` has the values that the first of them finds. */
export function series(
  steps: readonly Compiled[],
  before: Outputs,
  duration: Quantity,
  isWarped: boolean,
): Compiled {
  const absolute = new Set(steps.flatMap((step) => [...step.absolute]));
  const ends = new Map<number, Quantity>();
  const takenAt = new Map<number, Quantity>();
  for (const step of steps)
    for (const output of step.ends.keys())
      ends.set(output, absolute.has(output) ? (before.get(output) as Quantity) : ZERO);
  const written = new Set<number>();
  const moves = steps.filter((step) => !isWait(step));
  const starts: Quantity[] = [];
  const parts: Part[] = [];
  let soleMove: Part | undefined;
  let start = ZERO;
  let mayBeFirst = true;
  let jumpsAtStart = false;
  steps.forEach((step, index) => {
    const turnStart = start;
    if (!step.duration.is(0)) {
      const held = holding([...ends].filter(([output]) => !step.absolute.has(output)));
      const timeFor = (time: Operand): Operand =>
        work.apply(
          work.loops.timeInTurn,
          work.take(),
          time,
          work.load(turnStart),
          work.load(step.duration),
        );
      starts.push(start);
      parts.push(isWait(step) ? held : together([held, retimed(timeFor, step.part)]));
    }
    // Waits around one move need no turns, unless an overshoot could tell the difference.
    if (moves.length === 1 && step === moves[0] && !step.jumpsAtStart && !isWarped)
      soleMove = clamped(step, start);
    for (const [output, end] of step.ends) {
      ends.set(output, step.absolute.has(output) ? end : plus(ends.get(output) as Quantity, end));
      const moment = step.takenAt.get(output);
      if (moment && !written.has(output)) takenAt.set(output, plus(start, moment));
      else takenAt.delete(output);
      written.add(output);
    }
    jumpsAtStart ||= mayBeFirst && step.jumpsAtStart;
    mayBeFirst &&= !step.duration.least;
    if (index < steps.length - 1) start = plus(start, step.duration);
  });
  if (steps[steps.length - 1].duration.is(0)) {
    starts.push(start);
    parts.push(holding(ends));
  }
  const lastMove = steps.findLast((step) => !step.duration.is(0));
  return {
    duration,
    part: soleMove ?? inTurns(starts, parts, [...ends.keys()]),
    ends,
    absolute,
    takenAt,
    jumpsAtStart,
    registers:
      registersForTurns(ends) + steps.reduce((most, step) => Math.max(most, step.registers), 0),
    lastMove: lastMove?.lastMove ?? lastMove,
  };
}

/** A lap that ends on the values that it finds, but for what it only adds to, played `count` times. */
export function laps(lap: Compiled, count: number): Compiled {
  const drifts = [...lap.ends].filter(([output, end]) => !lap.absolute.has(output) && !end.is(0));
  const lastLap = new Quantity(count - 1);
  const ends = new Map(lap.ends);
  if (count < Infinity) for (const [output, end] of drifts) ends.set(output, times(end, count));
  const part: Part = (time, sums) => {
    const { used, loops } = work;
    const length = work.load(lap.duration);
    const over = work.apply(loops.lapsOver, work.take(), time, length, work.load(lastLap));
    for (let index = 0; index < drifts.length; index++)
      sums.add(drifts[index][0], drifts[index][1], over);
    const register = work.take();
    const start = work.apply(loops.addProduct, register, NOTHING, over, length);
    lap.part(work.apply(loops.timeInTurn, register, time, start, length), sums);
    work.used = used;
  };
  return {
    ...lap,
    duration: times(lap.duration, count),
    part,
    byProgress: undefined,
    ends,
    takenAt: new Map(),
    registers: lap.registers + 6,
    lastMove: lap.lastMove ?? lap,
  };
}
