import { amountAt, type Amount } from '../../../src/actions/per-row.js';
import { VISIBLE, clampOutput } from '../../../src/channels.js';
import {
  CALLBACKS,
  CLOCK,
  CLOCK_STEP,
  SEQ,
  SERIAL,
  type Frame,
} from '../../../src/protocol/frame.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import type { FrameWriter, WriteGate } from '../../kernel/seams.js';
import { blendersFor, type FindBlender } from '../batch/blend.js';
import type { ColumnStore } from '../batch/column-store.js';
import { fillColumn, hasColour, type Columns } from '../batch/columns.js';
import { writeRows, type Lives } from '../batch/write-rows.js';
import { UnheardCallbacks } from './unheard-callbacks.js';

/** An `emit` or a `kill` that no frame on screen has seen. */
interface Change {
  readonly seq: number;
  readonly rows: readonly number[];
  /** Only an `emit` has these. */
  readonly starts: Columns | undefined;
  /** The last change of a message gets the engine's `NewRows` for that message. */
  answer: { readonly frame: Frame; readonly ended: readonly number[] } | undefined;
}

/** A pool as the page shows it: the frame on screen, and over that, what the page has done since. */
export class ShownRows implements Lives {
  readonly isAlive: Uint8Array;
  readonly aliveIn: Int32Array;
  readonly unheard = new UnheardCallbacks();
  /** The serial of the frame on screen. */
  serial = 0;
  /** Oldest first. */
  private changes: Change[] = [];
  /** Frames from before this message have rows that have all been freed. */
  private clearedSeq = 0;
  /** The clock for which the answers were last shown. */
  private answeredFor = NaN;
  private cursor = -1;
  private findBlender: FindBlender | undefined;

  constructor(
    private readonly store: ColumnStore,
    private readonly initial: Columns,
  ) {
    this.isAlive = new Uint8Array(store.size);
    this.aliveIn = new Int32Array(Math.ceil(store.size / CHUNK_ROWS));
    for (const [channel, values] of initial)
      if (channel !== VISIBLE) fillColumn(store.columns, channel, values, 1);
  }

  get size(): number {
    let size = 0;
    for (let chunk = 0; chunk < this.aliveIn.length; chunk++) size += this.aliveIn[chunk];
    return size;
  }

  /**
   * Chooses up to `count` rows that are free on screen, and that `isHeld` does not keep. Emitters take theirs from the
   * first row up, so beside any the page goes `downwards`, and the two seldom choose the same.
   */
  chooseFree(count: number, downwards: boolean, isHeld: (row: number) => boolean): number[] {
    const { isAlive } = this;
    const rows: number[] = [];
    let row = this.cursor;
    for (let left = isAlive.length - this.size; left && rows.length < count; left--) {
      if (downwards) row = row > 0 ? isAlive.lastIndexOf(0, row - 1) : -1;
      else row = isAlive.indexOf(0, row + 1);
      if (row < 0) row = downwards ? isAlive.lastIndexOf(0) : isAlive.indexOf(0);
      if (!isHeld(row) && !this.unheard.has(row)) rows.push(row);
    }
    this.cursor = row;
    return rows;
  }

  /** Shows some rows as begun from `starts`, or with none as freed, until the engine's frames do. */
  change(rows: readonly number[], starts?: Columns): void {
    this.changes.push({ seq: this.store.kernel.connection.seq, rows, starts, answer: undefined });
    this.show(rows, starts);
  }

  private show(rows: readonly number[], starts?: Columns): void {
    const { isAlive, aliveIn, store } = this;
    const visible = store.columns[VISIBLE];
    const alive = +!!starts;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      aliveIn[(row / CHUNK_ROWS) | 0] += alive - +!!isAlive[row];
      isAlive[row] = visible[row] = alive;
    }
    store.wrote = true;
    if (starts)
      for (const channel of store.channelIds) this.showStart(rows, channel, starts.get(channel));
  }

  private showStart(rows: readonly number[], channel: number, given: Amount | undefined): void {
    const { columns } = this.store;
    const column = columns[channel];
    const initial = this.initial.get(channel) as Amount;
    const isColoured = hasColour(columns);
    for (let index = 0; index < rows.length; index++) {
      const value = given === undefined ? amountAt(initial, rows[index]) : amountAt(given, index);
      column[rows[index]] = clampOutput(channel, value, isColoured);
    }
  }

  clear(): void {
    const { store } = this;
    this.clearedSeq = store.kernel.connection.seq;
    this.changes = [];
    this.cursor = -1;
    store.wrote ||= this.size > 0;
    for (const list of [this.isAlive, this.aliveIn, store.columns[VISIBLE]]) list.fill(0);
  }

  /** `gate` shuts the pool's `visible` while its clock is paused, or has been set back and has no frames yet. */
  writerFor(gate: WriteGate): FrameWriter {
    const { store } = this;
    return {
      writeFrame: (frame, tickLeft) => {
        const seq = frame.f64[SEQ];
        if (this.changes[0]?.seq <= seq)
          this.changes = this.changes.filter((each) => each.seq > seq);
        const isOpen = gate.allowed[store.crowd] & (1 << VISIBLE);
        return !!isOpen && seq >= this.clearedSeq && this.write(frame, tickLeft);
      },
    };
  }

  private write(frame: Frame, tickLeft: number): boolean {
    const { columns, binaries, sharedRing } = this.store;
    this.findBlender ??= binaries && blendersFor(binaries, sharedRing?.memory, 0);
    this.serial = frame.f64[SERIAL];
    return this.unheard.showFrame(frame.f64[CALLBACKS], this.isAlive, () => {
      const wrote = writeRows(frame, tickLeft, columns, this.findBlender, undefined, this);
      this.showChanges();
      return wrote;
    });
  }

  addAnswer(frame: Frame, ended: readonly number[]): void {
    const change = this.changes.findLast(({ seq }) => seq === frame.f64[SEQ]);
    if (change) change.answer = { frame, ended };
    this.answeredFor = NaN;
  }

  /** Moves the new rows on, if the screen has moved with no frame of this pool's. */
  keepUp(): void {
    const { shown } = this.store.kernel.clock;
    if (shown === this.answeredFor) return;
    this.answeredFor = shown;
    if (this.changes.some(({ answer }) => answer)) this.showChanges();
  }

  private showChanges(): void {
    const { kernel, columns } = this.store;
    const shown = (this.answeredFor = kernel.clock.shown);
    for (const { rows, starts, answer } of this.changes) {
      this.show(rows, starts);
      if (!answer) continue;
      const { f64 } = answer.frame;
      const left = Math.min(Math.max((f64[CLOCK] - shown) / f64[CLOCK_STEP] || 0, 0), 1);
      writeRows(answer.frame, left, columns, undefined);
      if (!left) this.show(answer.ended);
    }
  }
}
