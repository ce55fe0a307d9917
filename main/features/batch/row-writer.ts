import type { Frame } from '../../../src/protocol/frame.js';
import type { FrameWriter, Store, WriteGate } from '../../kernel/seams.js';
import { writeRows, type RowGate } from './write-rows.js';

/** Writes the page's copy of a batch, as far as its gate allows. */
export class RowWriter implements FrameWriter, RowGate {
  /** The channels that are known to be allowed on every row. */
  private allowedEverywhere = 0;
  private seenRevision = -1;
  private countedRevision = -1;

  /** `columns` is by channel id. */
  constructor(
    private readonly store: Store,
    private readonly gate: WriteGate,
    private readonly columns: readonly Float32Array[],
  ) {}

  get allowed(): Int32Array {
    return this.gate.allowed;
  }

  allowedOnAll(first: number, end: number, mask: number): number {
    const { allowed } = this;
    if (mask & ~this.allowedEverywhere)
      for (let slot = first; mask && slot < end; slot++) mask &= allowed[slot];
    return mask;
  }

  admitsOther(slot: number, channel: number, seq: number): boolean {
    return this.gate.admitsOther(slot, channel, seq);
  }

  noteVisible(slot: number, value: number): void {
    this.store.noteVisible(slot, value);
  }

  writeFrame(frame: Frame, tickLeft: number): boolean {
    const { revision } = this.gate;
    // Looking at every row pays only once the gate has stayed the same for a frame.
    if (revision !== this.seenRevision) this.allowedEverywhere = 0;
    else if (revision !== this.countedRevision) {
      this.allowedEverywhere = this.allowedOnAll(0, this.store.size, -1);
      this.countedRevision = revision;
    }
    this.seenRevision = revision;
    return writeRows(frame, tickLeft, this.columns, this);
  }
}
