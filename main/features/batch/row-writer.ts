import { FIRST_OTHER } from '../../../src/channels.js';
import { SEQ, type Frame } from '../../../src/protocol/frame.js';
import type { FrameWriter, Store, WriteGate } from '../../kernel/seams.js';
import type { BatchRing } from './batch-ring.js';
import { blendersFor, type BlendBinaries, type FindBlender } from './blend.js';
import type { Crowd } from './crowd.js';
import { writeRows, type RowGate } from './write-rows.js';

interface WrittenStore extends Store {
  readonly sharedRing: BatchRing | undefined;
  readonly binaries: BlendBinaries | undefined;
}

/** Writes the page's copy of a batch, as far as its gate allows. */
export class RowWriter implements FrameWriter, RowGate {
  private seq = 0;
  private findBlender: FindBlender | undefined;

  /** `columns` is by channel id. */
  constructor(
    private readonly store: WrittenStore,
    private readonly gate: WriteGate,
    private readonly columns: readonly Float32Array[],
    private readonly crowd: Crowd,
  ) {}

  singledIn(chunk: number): readonly number[] | undefined {
    return this.crowd.singledIn.get(chunk);
  }

  admitsCrowd(channel: number): boolean {
    return this.admitsSlot(this.store.crowd, channel);
  }

  admits(row: number, channel: number): boolean {
    return this.admitsSlot(this.crowd.has(row) ? this.store.crowd : row, channel);
  }

  private admitsSlot(slot: number, channel: number): boolean {
    if (channel >= FIRST_OTHER) return this.gate.admitsOther(slot, channel, this.seq);
    return (this.gate.allowed[slot] & (1 << channel)) !== 0;
  }

  noteVisible(row: number, value: number): void {
    const { crowd } = this;
    if (!crowd.has(row)) this.store.noteVisible(row, value);
    else if (crowd.visible) crowd.visible[row] = value;
  }

  get crowdVisible(): Uint8Array | undefined {
    return this.crowd.visible;
  }

  writeFrame(frame: Frame, tickLeft: number): boolean {
    this.seq = frame.f64[SEQ];
    const { binaries, sharedRing } = this.store;
    this.findBlender ??= binaries && blendersFor(binaries, sharedRing?.memory, 0);
    return writeRows(frame, tickLeft, this.columns, this.findBlender, this);
  }
}
