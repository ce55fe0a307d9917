// The first tick of a pool's rows.

import { amountAt, type Amount } from '../../actions/per-row.js';
import { VISIBLE, X, Z, clampOutput, defaultOf } from '../../channels.js';
import { TICK_PARTS } from '../../protocol/frame.js';
import type { Births } from '../stage.js';
import type { Group } from './group.js';
import { BORN_AT, ENDS_AT, Members, NEXT_SIGNAL, startOf } from './members.js';
import type { PoolRows } from './pool-rows.js';
import type { RowAction } from './row-action.js';

/** Rows that have been taken, and have not had a tick. */
export interface Newborn {
  readonly members: Members;
  /** What they start from in place of the pool's initial values, by channel. */
  readonly starts: ReadonlyMap<number, Amount>;
  /** The engine's clock at each one's birth. It is NaN for those that begin with the next tick. */
  readonly clocks: Amount;
}

/** Takes rows for what an emitter has started, as far as there is room. */
export function takeRows(rows: PoolRows, action: RowAction, births: Births): Newborn {
  const { seed, first, firstClock, clockSpacing, placedAt, place, pace } = births;
  const taken = rows.takeFree(births.count);
  const clocks = new Float64Array(taken.length);
  for (let index = 0; index < clocks.length; index++)
    clocks[index] = firstClock + index * clockSpacing;
  const starts = new Map<number, Amount>();
  for (let axis = X; axis <= Z; axis++) {
    if (!(births.axes & (1 << axis))) continue;
    const onItsWay = (clock: number): number => place[axis] - pace[axis] * (placedAt - clock);
    starts.set(axis, pace[axis] ? clocks.map(onItsWay) : place[axis]);
  }
  const members = new Members(action, taken, action.draw(seed, first, taken.length, first));
  rows.seat(members);
  return { members, starts, clocks };
}

/**
 * Writes new rows' start values, and gives their members their times. The pool's time is `time` at `clock`, and
 * goes on by `secondsPerClock`.
 */
export function startRows(
  rows: PoolRows,
  { members, starts, clocks }: Newborn,
  time: number,
  clock: number,
  secondsPerClock: number,
): void {
  const { rows: taken, action } = members;
  for (const [channel, { own, shifts, initial }] of rows.columns) {
    const given = starts.get(channel) ?? (channel === VISIBLE ? 1 : undefined);
    for (let member = 0; member < taken.length; member++) {
      const row = taken[member];
      if (given !== undefined) own[row] = amountAt(given, member);
      else own[row] = typeof initial === 'number' ? initial : initial[row];
      if (shifts) shifts[row] = 0;
    }
  }
  for (const channel of action.channels) {
    const own = rows.columns.get(channel)?.own;
    const values = members.columnAt(startOf(channel));
    const lacking = defaultOf(channel) ?? 0;
    for (let member = 0; member < taken.length; member++)
      values[member] = own ? own[taken[member]] : lacking;
  }
  const bornAt = members.columnAt(BORN_AT);
  const endsAt = members.columnAt(ENDS_AT);
  const durations = members.columns.get(0) ?? action.numbers[0];
  for (let member = 0; member < taken.length; member++) {
    const age = (clock - amountAt(clocks, member)) * secondsPerClock || 0;
    rows.bornAt[taken[member]] = bornAt[member] = time - age;
    endsAt[member] = bornAt[member] + amountAt(durations, member);
  }
  if (action.program.root.hasSignals) members.columnAt(NEXT_SIGNAL);
}

/** Writes a new group's first moment, as where its rows were before this tick. */
export function beginGroup(rows: PoolRows, group: Group): void {
  const { rows: taken } = group.members;
  group.begin();
  for (const { own, values, earlier, channel } of rows.columns.values()) {
    for (let member = 0; member < taken.length; member++) {
      const row = taken[member];
      earlier[row] = values[row] = channel === VISIBLE ? clampOutput(channel, own[row]) : own[row];
    }
  }
  group.touch(rows.columns.keys());
}

/**
 * Call it when a new group has been played for `seconds` up to `time`. A reader interpolates over the whole tick,
 * so each row's earlier values become those that it would have had, and it is hidden until its moment comes.
 */
export function dateGroup(rows: PoolRows, { members }: Group, time: number, seconds: number): void {
  const { rows: taken } = members;
  const bornAt = members.columnAt(BORN_AT);
  // A row that has hardly lived is hardly shown, and the way that it has come says little.
  const livedParts = bornAt.map((moment) => Math.max((time - moment) / seconds, 1e-3));
  for (const { values, earlier } of rows.columns.values()) {
    for (let member = 0; member < taken.length; member++) {
      const row = taken[member];
      earlier[row] = values[row] - (values[row] - earlier[row]) / livedParts[member];
    }
  }
  for (let member = 0; member < taken.length; member++) {
    const row = taken[member];
    if (row === rows.capacity || livedParts[member] >= 1 || rows.isKnownToPage(row)) continue;
    rows.noteChange(row, 1 + Math.floor(livedParts[member] * TICK_PARTS));
  }
}
