import { amountAt, type Amount } from '../../actions/per-row.js';
import { X, Y, Z } from '../../channels.js';
import * as chase from '../../math/chase.js';
import { STAGE_SIZE } from '../../protocol/commands.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import type { Cells } from '../cells.js';
import type { Program } from '../program.js';
import type { Chase } from '../steps/pursuit.js';
import type { PoolColumn } from './pool-column.js';
import type { PoolRows } from './pool-rows.js';

const io = /* @__PURE__ */ new Float64Array(chase.CHASE_WORDS);

/** A chase by all the rows of a pool. What it moves a row by is added to what the row's own action gives. */
export class PoolChase {
  private readonly step: Chase;
  private readonly speeds: Amount;
  private readonly turnRates: Amount;

  constructor({ root, bindings }: Program) {
    this.step = root as Chase;
    [this.speeds, this.turnRates] = [0, 1].map(
      (at) => bindings.find(({ index }) => index === at)?.rows ?? root.params[at],
    );
  }

  /**
   * Moves each row for `seconds` of the chase's own time. The pool's time has gone on by `poolSeconds` to `time`,
   * and a row that began within that moves for its share.
   */
  move(
    rows: PoolRows,
    cellsOf: (ref: number) => Cells,
    [seconds, poolSeconds, time]: readonly number[],
  ): void {
    const { step, speeds, turnRates } = this;
    const { lives, bornAt, columns } = rows;
    const cells = cellsOf(step.watched);
    const [goalX, goalY, goalZ] = [X, Y, Z].map((axis) => {
      const cell = cells.find(step.watched % STAGE_SIZE, axis);
      return cells.values[cell];
    });
    const x = columns.get(X) as PoolColumn;
    const y = columns.get(Y) as PoolColumn;
    const z = step.channels[2] === Z ? columns.get(Z) : undefined;
    const turn = turnRates === Infinity ? undefined : rows.rotation;
    const [shiftsX, shiftsY] = [x.separate(), y.separate()];
    const [shiftsZ, turned] = [z?.separate(), turn?.separate()];
    for (let row = 0; row < rows.capacity; row++) {
      if (!lives[row]) continue;
      io[chase.WAY] = goalX - x.own[row] - shiftsX[row];
      io[chase.WAY + 1] = goalY - y.own[row] - shiftsY[row];
      io[chase.WAY + 2] = z && shiftsZ ? goalZ - z.own[row] - shiftsZ[row] : 0;
      io[chase.HEADING] = turn && turned ? turn.own[row] + turned[row] : 0;
      io[chase.CHASE_SPEED] = amountAt(speeds, row);
      io[chase.TURN_RATE] = amountAt(turnRates, row);
      io[chase.CHASE_SECONDS] =
        seconds * Math.min(Math.max((time - bornAt[row]) / poolSeconds, 0), 1);
      chase.stepChase(io);
      shiftsX[row] += io[chase.WAY];
      shiftsY[row] += io[chase.WAY + 1];
      if (shiftsZ) shiftsZ[row] += io[chase.WAY + 2];
      if (turn && turned) turned[row] = io[chase.HEADING] - turn.own[row];
    }
  }
}

/** Adds up the two parts of each column that a chase has moved. */
export function addShifts(rows: PoolRows): void {
  const { lives, takenIn, serial } = rows;
  for (const column of rows.columns.values()) {
    const { values, own, shifts } = column;
    for (let chunk = 0; shifts && chunk < takenIn.length; chunk++) {
      if (!takenIn[chunk]) continue;
      const end = Math.min((chunk + 1) * CHUNK_ROWS, rows.capacity);
      for (let row = chunk * CHUNK_ROWS; row < end; row++)
        if (lives[row]) values[row] = own[row] + shifts[row];
      column.touch(chunk, serial);
    }
  }
}
