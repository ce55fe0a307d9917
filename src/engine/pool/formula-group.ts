import { VISIBLE, clampOutput } from '../../channels.js';
import { compile, type Formula, type FormulaChannel } from '../formula/formula.js';
import { Quantity, ZERO, quantityOf } from '../formula/quantity.js';
import type { Sums } from '../formula/sums.js';
import { NOTHING, UNIT, isConstant, work, type Operand } from '../formula/workspace.js';
import { SLACK, SignalWalk } from '../signal-walk.js';
import { Group, type RowEvents } from './group.js';
import { BORN_AT, NEXT_SIGNAL, startOf, type Members } from './members.js';
import type { PoolColumn } from './pool-column.js';
import type { PoolRows } from './pool-rows.js';

/** Returns nothing if the members' action has no formula for their numbers. */
export function formulaFor({ action, rows, columns }: Members): Formula | undefined {
  // One array may be at several places, and the compiler tells equal numbers by their identity.
  const quantities = new Map<Float64Array, Quantity>();
  const assigned = new Set(action.assigned.values());
  function numberAt(place: number): Quantity {
    // Such a value is written once, so fetching it in each tick would be wasted.
    if (action.assigned.has(place)) return ZERO;
    const column = columns.get(place);
    if (!column) return new Quantity(action.numbers[place]);
    if (!quantities.has(column)) quantities.set(column, quantityOf(column));
    return quantities.get(column) as Quantity;
  }
  const formula = compile(action.program.root, {
    rows: rows.length,
    countsSignals: false,
    numberOf: (step, index) => numberAt(action.placeOf(step, index)),
    startOf: (channel) => (assigned.has(channel) ? ZERO : numberAt(startOf(channel))),
    velocityOf: () => ZERO,
  });
  // Only the steps know when Euler angles flip.
  return formula?.turnsInSpace ? undefined : formula;
}

/** This loop is the largest part of a large pool's tick, and four rows a turn make it a third faster. */
function scatter(out: Float32Array, rows: Int32Array, values: Float64Array, at: number): void {
  const count = rows.length;
  let member = 0;
  for (; member + 4 <= count; member += 4) {
    const from = at + member;
    out[rows[member]] = values[from];
    out[rows[member + 1]] = values[from + 1];
    out[rows[member + 2]] = values[from + 2];
    out[rows[member + 3]] = values[from + 3];
  }
  for (; member < count; member++) out[rows[member]] = values[at + member];
}

/** Plays members by one formula, and scatters its results to their rows. */
export class FormulaGroup extends Group {
  private readonly bornAt: Quantity;
  /** By channel, what a formula that only adds to it starts from. */
  private readonly starts: Quantity[] = [];
  /** By channel, the count of jumps that all the members were last seen to have, or NaN. */
  private readonly sharedCounts: number[] = [];
  private readonly moving: readonly FormulaChannel[];

  constructor(
    members: Members,
    rows: PoolRows,
    private readonly formula: Formula,
    private readonly events: RowEvents,
  ) {
    super(members, rows);
    this.bornAt = quantityOf(members.columnAt(BORN_AT));
    this.moving = formula.channels.filter(({ channel }) => members.action.moving.has(channel));
  }

  begin(): void {
    const { members } = this;
    const { rows, columns, action } = members;
    work.beginChunk(0, rows.length);
    this.write(this.formula.evaluate(NOTHING), this.formula.channels);
    for (const [place, channel] of action.assigned) {
      const own = this.rows.columns.get(channel)?.own;
      const values = members.columnAt(place);
      for (let member = 0; own && member < rows.length; member++)
        own[rows[member]] = values[member];
      columns.delete(place);
      columns.delete(startOf(channel));
    }
  }

  play(time: Float64Array): void {
    if (this.moving.length) {
      work.beginChunk(0, this.members.rows.length);
      const sums = this.formula.evaluate(work.loadNumber(time, 0), work.load(this.bornAt));
      this.write(sums, this.moving);
    }
    if (this.members.action.program.root.hasSignals) this.sendSignals(time[0]);
  }

  private write({ operands }: Sums, channels: readonly FormulaChannel[]): void {
    const { rows } = this.members;
    const { f64, used } = work;
    for (let index = 0; index < channels.length; index++, work.used = used) {
      const { channel, output, isAbsolute, jumps } = channels[index];
      const column = this.rows.columns.get(channel);
      if (!column) continue;
      const { own } = column;
      const start = isAbsolute || channel === VISIBLE ? NOTHING : work.load(this.startOf(channel));
      const at = work.spread(
        start === NOTHING
          ? operands[output]
          : work.apply(work.loops.addProduct, work.take(), operands[output], start, UNIT),
      );
      if (channel === VISIBLE) {
        for (let member = 0; member < rows.length; member++)
          own[rows[member]] = clampOutput(VISIBLE, f64[at + member] + +!isAbsolute);
      } else scatter(own, rows, f64, at);
      if (jumps !== undefined) this.markJumps(column, operands[jumps]);
    }
  }

  private startOf(channel: number): Quantity {
    return (this.starts[channel] ??= quantityOf(this.members.columnAt(startOf(channel))));
  }

  private markJumps({ counts, earlier, channel }: PoolColumn, latest: Operand): void {
    const { rows } = this.members;
    const { f64 } = work;
    const shared = isConstant(latest) ? f64[latest] : NaN;
    if (shared === this.sharedCounts[channel]) return;
    this.sharedCounts[channel] = shared;
    const at = work.spread(latest);
    for (let member = 0; member < rows.length; member++) {
      const count = Math.fround(f64[at + member]);
      if (counts[rows[member]] === count) continue;
      counts[rows[member]] = count;
      earlier[rows[member]] = NaN;
    }
  }

  private sendSignals(time: number): void {
    const { members, events } = this;
    const { rows, action, columns } = members;
    const bornAt = members.columnAt(BORN_AT);
    const nextAt = members.columnAt(NEXT_SIGNAL);
    let row = 0;
    const walk: SignalWalk = new SignalWalk(({ kind, callback }, moment) =>
      events.signal(row, kind, callback, walk.until - SLACK - moment),
    );
    for (let member = 0; member < rows.length; member++) {
      const until = time - bornAt[member] + SLACK;
      if (nextAt[member] > until || (row = rows[member]) === this.rows.capacity) continue;
      walk.sentUpTo = nextAt[member] - SLACK;
      walk.until = until;
      nextAt[member] = walk.send(action.bind(columns, member), 0, 1);
    }
  }
}
