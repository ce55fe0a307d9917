// Parts for steps that follow one another.

import {
  holding,
  isValue,
  playHeld,
  retimed,
  together,
  type Compiled,
  type Outputs,
  type Part,
} from './part.js';
import { Quantity, ZERO, derive, plus } from './quantity.js';
import { inTurns, registersForTurns } from './turns.js';
import { NOTHING, isConstant, secondOf, work, type Operand } from './workspace.js';

/** Up to this many moves, working each out for all rows costs less than sorting the rows by turn. */
const MOST_OVERLAID = 4;

const isWait = ({ ends }: Compiled): boolean => !ends.size;

/** A step of a series that is not a wait. */
interface Move {
  readonly step: Compiled;
  readonly start: Quantity;
  /** Its absolute outputs that an earlier step has written. */
  readonly replaced: readonly number[];
}

/** Whether a step gives what it finds up to its start, and its `ends` from its end on. */
const isSeamless = ({ step }: Move): boolean =>
  !step.jumpsAtStart && [...step.ends.keys()].every(isValue);

/**
 * Plays every move for every row, each held outside its own time. `opening` is what the instants before them
 * and the values found give for the outputs that the first writer only adds to.
 */
function overlay(opening: Outputs, moves: readonly Move[]): Part {
  const open = holding(opening);
  const replaced = [...new Set(moves.flatMap((move) => move.replaced))];
  // These are by output: the sum that others had made, and the operand and register from before a move.
  const [bases, befores, homes]: number[][] = [[], [], []];
  return (time, sums) => {
    const { used, loops } = work;
    const { operands, registers, isLeadIn } = sums;
    for (let each = 0; each < replaced.length; each++) {
      const base = operands[replaced[each]];
      bases[replaced[each]] = base === NOTHING ? base : work.copy(work.take(), base);
    }
    open(time, sums);
    for (let index = 0, mark = work.used; index < moves.length; index++, work.used = mark) {
      const { step, start, replaced: outputs } = moves[index];
      for (let each = 0; each < outputs.length; each++) {
        const output = outputs[each];
        isLeadIn[output] = bases[output] === NOTHING && !!step.straight?.has(output);
        if (isLeadIn[output]) continue;
        befores[output] = operands[output];
        homes[output] = registers[output];
        operands[output] = bases[output];
        registers[output] = work.take();
      }
      const column = work.loadColumn(start.column);
      const shift = work.loadOffset(start);
      playHeld(step, time, column, shift, sums);
      for (let each = 0; each < outputs.length; each++) {
        const output = outputs[each];
        if (isLeadIn[output]) {
          isLeadIn[output] = false;
          continue;
        }
        const after = operands[output];
        operands[output] = befores[output];
        registers[output] = homes[output];
        sums.apply(loops.chooseByTime, output, after, time, column, shift);
      }
    }
    work.used = used;
  };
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
  const resets = new Set<number>();
  const starts: Quantity[] = [];
  const parts: Part[] = [];
  const moves: Move[] = [];
  const moved = new Set<number>();
  let opening: Map<number, Quantity> | undefined;
  let start = ZERO;
  let mayBeFirst = true;
  let jumpsAtStart = false;
  steps.forEach((step, index) => {
    const turnStart = start;
    if (!step.duration.is(0)) {
      opening ??= new Map(ends);
      const held = holding([...ends].filter(([output]) => !step.absolute.has(output)));
      const timeFor = (time: Operand): Operand =>
        work.apply(
          work.loops.timeInTurn,
          work.take(),
          time,
          work.load(turnStart),
          work.load(step.duration),
        );
      const isWhole = start.is(0) && step.duration.matches(duration);
      starts.push(start);
      parts.push(
        isWait(step) ? held : together([held, isWhole ? step.part : retimed(timeFor, step.part)]),
      );
    }
    if (opening && !isWait(step)) {
      moves.push({ step, start, replaced: [...step.absolute].filter((out) => moved.has(out)) });
      for (const output of step.absolute) if (!moved.has(output)) opening.delete(output);
      for (const output of step.ends.keys()) moved.add(output);
    }
    for (const [output, end] of step.ends) {
      ends.set(output, step.absolute.has(output) ? end : plus(ends.get(output) as Quantity, end));
      const moment = step.takenAt.get(output);
      if (moment && !written.has(output)) takenAt.set(output, plus(start, moment));
      else takenAt.delete(output);
      if (start.is(0) && !written.has(output) && step.resets?.has(output)) resets.add(output);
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
  const byTurn = inTurns(starts, parts, [...ends.keys()]);
  // An overshoot could tell a step that is held from one that has had its turn.
  const mayOverlay =
    !isWarped && parts.length > 1 && moves.length <= MOST_OVERLAID && moves.every(isSeamless);
  const overlaid = mayOverlay && opening && overlay(opening, moves);
  const isInStep = starts.every(({ column }) => !column);
  const lastMove = steps.findLast((step) => !step.duration.is(0));
  return {
    duration,
    part: overlaid
      ? (time, sums) => (isInStep && isConstant(time) ? byTurn : overlaid)(time, sums)
      : byTurn,
    ends,
    absolute,
    takenAt,
    resets,
    jumpsAtStart,
    registers:
      registersForTurns(ends, parts.length) +
      (overlaid ? ends.size : 0) +
      steps.reduce((most, step) => Math.max(most, step.registers), 0),
    lastMove: lastMove?.lastMove ?? lastMove,
  };
}

/** A lap that ends on the values that it finds, but for what it only adds to, played `count` times. */
export function laps(lap: Compiled, count: Quantity): Compiled {
  const drifts = [...lap.ends].filter(([output, end]) => !lap.absolute.has(output) && !end.is(0));
  const lastLap = plus(count, new Quantity(-1));
  const inAllLaps = (each: Quantity): Quantity => derive(each, count, (one, all) => one * all);
  const ends = new Map(lap.ends);
  if (!count.is(Infinity)) for (const [output, end] of drifts) ends.set(output, inAllLaps(end));
  const part: Part = (time, sums) => {
    const { used, loops } = work;
    const inLap = work.apply(
      loops.timeInLap,
      work.takePair(),
      time,
      work.load(lap.duration),
      work.load(lastLap),
    );
    const over = secondOf(inLap);
    lap.part(inLap, sums);
    for (let index = 0; index < drifts.length; index++)
      sums.add(drifts[index][0], drifts[index][1], over);
    work.used = used;
  };
  return {
    ...lap,
    duration: inAllLaps(lap.duration),
    part,
    byProgress: undefined,
    straight: undefined,
    ends,
    takenAt: new Map(),
    registers: lap.registers + 6,
    lastMove: lap.lastMove ?? lap,
  };
}
