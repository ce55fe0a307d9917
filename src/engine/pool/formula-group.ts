import { VISIBLE, clampOutput } from '../../channels.js';
import { compile, type Formula, type FormulaChannel } from '../formula/formula.js';
import { Quantity, ZERO, quantityOf } from '../formula/quantity.js';
import type { Sums } from '../formula/sums.js';
import { NOTHING, work } from '../formula/workspace.js';
import { SLACK, SignalWalk } from '../signal-walk.js';
import { Group, type RowEvents } from './group.js';
import { BORN_AT, NEXT_SIGNAL, startOf, type Members } from './members.js';
import type { PoolColumn } from './pool-column.js';
import type { PoolRows } from './pool-rows.js';

/** Returns nothing if the members' action has no formula for their numbers. */
export function formulaFor({ action, rows, columns }: Members): Formula | undefined {
  // One array may be at several places, and the compiler tells equal numbers by their identity.
  const quantities = new Map<Float64Array, Quantity>();
  function numberAt(place: number): Quantity {
    const column = columns.get(place);
    if (!column) return new Quantity(action.numbers[place]);
    if (!quantities.has(column)) quantities.set(column, quantityOf(column));
    return quantities.get(column) as Quantity;
  }
  const formula = compile(action.program.root, {
    rows: rows.length,
    countsSignals: false,
    numberOf: (step, index) => numberAt(action.placeOf(step, index)),
    startOf: (channel) => numberAt(startOf(channel)),
    velocityOf: () => ZERO,
  });
  // Only the steps know when Euler angles flip.
  return formula?.turnsInSpace ? undefined : formula;
}

/** Plays members by one formula, and scatters its results to their rows. */
export class FormulaGroup extends Group {
  private readonly bornAt: Quantity;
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
    work.beginChunk(0, this.members.rows.length);
    this.write(this.formula.evaluate(NOTHING), this.formula.channels);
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
      const at = work.spread(operands[output]);
      // These loops are most of a large pool's tick, so each does one plain thing.
      if (channel === VISIBLE) {
        for (let member = 0; member < rows.length; member++)
          own[rows[member]] = clampOutput(VISIBLE, f64[at + member] + +!isAbsolute);
      } else if (isAbsolute) {
        for (let member = 0; member < rows.length; member++) own[rows[member]] = f64[at + member];
      } else {
        const starts = this.members.columnAt(startOf(channel));
        for (let member = 0; member < rows.length; member++)
          own[rows[member]] = f64[at + member] + starts[member];
      }
      if (jumps !== undefined) this.markJumps(column, work.spread(operands[jumps]));
    }
  }

  private markJumps({ counts, earlier }: PoolColumn, at: number): void {
    const { rows } = this.members;
    const { f64 } = work;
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
