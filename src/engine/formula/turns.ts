// Giving each row to one of several parts, by its time.

import { CHUNK_ROWS } from '../../simd/layout.js';
import { EPSILON } from '../cursor.js';
import { Stops } from './lookup.js';
import type { Outputs, Part } from './part.js';
import { Quantity } from './quantity.js';
import { Sums } from './sums.js';
import { NOTHING, UNIT, addressOf, isConstant, work, type Operand } from './workspace.js';

/** With more turns than this, searching for each row's costs less than comparing all rows with each start. */
const MOST_COMPARED = 8;
const SLACK = /* @__PURE__ */ new Quantity(EPSILON);

/** Returns what finds the turn of each row. */
function turnFinder(starts: readonly Quantity[]): (time: Operand) => Operand {
  if (starts.length > MOST_COMPARED && starts.every(({ column }) => !column)) {
    const stops = new Stops(
      Float64Array.from(starts, ({ offset }) => offset),
      starts.length - 1,
    );
    return (time) => {
      const late = work.apply(work.loops.addProduct, work.take(), time, work.load(SLACK), UNIT);
      return stops.find(late);
    };
  }
  return (time) => {
    const { countReached } = work.loops;
    const register = work.take();
    let turns = NOTHING;
    for (let turn = 1, { used } = work; turn < starts.length; turn++, work.used = used)
      turns = work.apply(countReached, register, turns, time, work.load(starts[turn]));
    return turns;
  };
}

const registersForEnds = (turns: number): number => Math.ceil((turns + 1) / (2 * CHUNK_ROWS));

/** The registers that `inTurns` takes besides its parts' own. */
export const registersForTurns = (outputs: Outputs, turns = 2): number =>
  12 + outputs.size + registersForEnds(turns);

/**
 * A part that gives each row to the one of `parts` whose start it has reached last. Rows that are in different
 * turns are sorted by turn, so that a row costs the same however many turns there are.
 */
export function inTurns(
  starts: readonly Quantity[],
  parts: readonly Part[],
  outputs: readonly number[],
): Part {
  if (parts.length === 1) return parts[0];
  const findTurns = turnFinder(starts);
  const own = new Sums(outputs);

  /** `places` is the address of the turn's rows' places among those that were sorted. */
  function addTurn(turn: number, times: Operand, places: number, sums: Sums): void {
    const { loops, count } = work;
    const time = addressOf(work.take());
    loops.gather(8 * time, 8 * count, 8 * times, places);
    own.open();
    parts[turn](time, own);
    for (let each = 0; each < outputs.length; each++) {
      const sum = own.operands[outputs[each]];
      if (sum !== NOTHING)
        loops.scatter(8 * sums.operands[outputs[each]], 8 * count, work.bytesOf(sum), places);
    }
  }

  return (time, sums) => {
    const { used, count, list, loops, i32 } = work;
    // An endless action spends nearly all its time in its last turn, and this check ends at the first row that is not.
    const isInLast = !work.ask(loops.isAnyBefore, time, work.load(starts[starts.length - 1]));
    work.used = used;
    if (isInLast) return parts[parts.length - 1](time, sums);
    const turns = findTurns(time);
    if (isConstant(turns) || !work.ask(loops.differ, turns, work.loadNumber(work.f64, turns))) {
      const turn = work.f64[turns] | 0;
      work.used = used;
      return parts[turn](time, sums);
    }
    // These three are places in `i32`.
    const places = 2 * addressOf(work.take());
    const rows = list ? places + CHUNK_ROWS : places;
    const ends = 2 * addressOf(work.used);
    work.used += registersForEnds(parts.length);
    i32.fill(0, ends, ends + parts.length + 1);
    loops.sortByTurn(4 * places, 8 * count, 8 * turns, 4 * ends, parts.length);
    if (list) loops.gatherPlaces(4 * rows, 8 * count, 4 * list, 4 * places);
    const times = work.spread(time);
    for (let each = 0; each < outputs.length; each++) sums.spread(outputs[each]);
    for (let turn = 0, begin = 0, mark = work.used; turn < parts.length; turn++) {
      work.count = (i32[ends + turn] >> 2) - begin;
      work.list = rows + begin;
      if (work.count) addTurn(turn, times, 4 * (places + begin), sums);
      begin += work.count;
      work.used = mark;
    }
    work.count = count;
    work.list = list;
    work.used = used;
  };
}
