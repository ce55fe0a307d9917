import { VISIBLE, X, Z, clampOutput } from '../../channels.js';
import { Cells } from '../cells.js';
import { BEFORE, Cursor, EPSILON, type Emission, type StepContext } from '../cursor.js';
import { TrackHeap } from '../track-heap.js';
import { STATE, TIME } from '../tracks.js';
import { Group, type RowEvents } from './group.js';
import { BORN_AT, startOf, type Members } from './members.js';
import type { PoolRows } from './pool-rows.js';

/** After its steps' state, a member keeps each channel's cell: the value, the owner and the factor. */
const CELL_WORDS = 3;

/** What all the stepped groups of a pool share. Its one node stands for each member in turn. */
export class Stepper implements StepContext {
  readonly heap = new TrackHeap();
  readonly cursor = new Cursor(this);
  /** Its node is on no stage of the engine's, and has a ref below 0. */
  private readonly cells = new Cells(-1);
  /** The row that is being moved. */
  row = 0;
  readonly emissions: Emission[] = [];

  constructor(
    private readonly engine: Pick<StepContext, 'cellsOf' | 'newSeed'>,
    readonly events: RowEvents,
  ) {
    this.cells.reserveSlots(1);
    this.cursor.cells = this.cells;
  }

  cellsOf(ref: number): Cells {
    return ref < 0 ? this.cells : this.engine.cellsOf(ref);
  }

  newSeed(): number {
    return this.engine.newSeed();
  }

  emit(kind: number, value: number, overrun: number): void {
    this.events.signal(this.row, kind, value, overrun);
  }

  addRows(emission: Emission): void {
    this.emissions.push(emission);
  }
}

/** Plays members whose action has no formula, one at a time, by its steps. Their time never goes back. */
export class SteppedGroup extends Group {
  /** Where each member's state is in the stepper's heap. */
  private readonly blocks: Int32Array;
  private readonly cellIndices: number[];

  constructor(
    members: Members,
    rows: PoolRows,
    private readonly stepper: Stepper,
  ) {
    super(members, rows);
    const { heap, cursor } = stepper;
    const { channels, program } = members.action;
    const size = program.stateSize + CELL_WORDS * channels.length;
    heap.reserve(members.rows.length, size);
    this.blocks = members.rows.map(() => heap.allocate(size));
    members.onFree = (member) => heap.release(this.blocks[member], size);
    this.cellIndices = channels.map((channel) => cursor.cells.find(0, channel));
  }

  begin(): void {
    const { members, blocks } = this;
    const { words } = this.stepper.heap;
    const { channels, program } = members.action;
    const starts = channels.map((channel) => members.columnAt(startOf(channel)));
    for (let member = 0; member < blocks.length; member++) {
      words[blocks[member] + TIME] = BEFORE;
      starts.forEach((values, index) =>
        words.set(
          [values[member], 0, 1],
          blocks[member] + STATE + program.stateSize + CELL_WORDS * index,
        ),
      );
      this.move(member, 0);
    }
  }

  play(time: Float64Array): void {
    const { rows } = this.members;
    const bornAt = this.members.columnAt(BORN_AT);
    for (let member = 0; member < rows.length; member++)
      if (rows[member] !== this.rows.capacity) this.move(member, time[0] - bornAt[member]);
  }

  private move(member: number, age: number): void {
    const { stepper, members } = this;
    const { cursor, emissions } = stepper;
    const { words } = stepper.heap;
    const block = this.blocks[member];
    const from = words[block + TIME];
    if (age <= from) return;
    const root = members.action.bind(members.columns, member);
    const row = (stepper.row = members.rows[member]);
    cursor.heap = words;
    cursor.base = block + STATE;
    this.loadCells(row);
    if (from === BEFORE && root.hasFroms) {
      root.preview(cursor);
      cursor.hiddenValues.clear();
    }
    cursor.from = from;
    cursor.to = words[block + TIME] = age >= root.duration - EPSILON ? root.duration : age;
    cursor.overrun = Math.max(age - root.duration, 0);
    cursor.secondsPerOwn = cursor.rate = 1;
    cursor.laps = cursor.probeSeconds = cursor.warpEnd = 0;
    cursor.needsVelocities = root.hasSprings;
    root.advance(cursor);
    if (cursor.velocities.size) cursor.velocities.clear();
    this.storeCells(row);
    while (emissions.length) stepper.events.emit(row, emissions.shift() as Emission, age - from);
  }

  private loadCells(row: number): void {
    const { cells, heap, base } = this.stepper.cursor;
    const { cellIndices } = this;
    // A step that looks at another node reads its own position, whether or not the action writes that.
    for (let axis = X; axis <= Z; axis++) {
      const cell = cells.find(0, axis);
      cells.values[cell] = this.rows.columns.get(axis)?.values[row] ?? 0;
    }
    let at = base + this.members.action.program.stateSize;
    for (let index = 0; index < cellIndices.length; index++, at += CELL_WORDS) {
      const cell = cellIndices[index];
      cells.values[cell] = heap[at];
      cells.owners[cell] = heap[at + 1];
      cells.setFactor(cell, heap[at + 2]);
      cells.changes[cell] = 0;
    }
  }

  private storeCells(row: number): void {
    const { cells, heap, base } = this.stepper.cursor;
    const { cellIndices } = this;
    const { channels, program } = this.members.action;
    let at = base + program.stateSize;
    for (let index = 0; index < cellIndices.length; index++, at += CELL_WORDS) {
      const cell = cellIndices[index];
      const value = (heap[at] = cells.values[cell]);
      heap[at + 1] = cells.owners[cell];
      heap[at + 2] = cells.factorOf(cell);
      const column = this.rows.columns.get(channels[index]);
      if (!column) continue;
      column.own[row] = channels[index] === VISIBLE ? clampOutput(VISIBLE, value) : value;
      if (Number.isNaN(cells.changes[cell])) column.earlier[row] = NaN;
    }
    for (let index = 0; index < program.wobbles.length; index++) {
      program.wobbles[index].eachOffset(heap, base, (_ref, channel, offset) => {
        const column = this.rows.columns.get(channel);
        if (column) column.own[row] += offset;
      });
    }
  }
}
