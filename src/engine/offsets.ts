import { STAGE_SIZE } from '../protocol/commands.js';
import type { Cells } from './cells.js';
import type { Wobble } from './steps/wobble.js';
import type { TrackHeap } from './track-heap.js';
import { STATE } from './tracks.js';

/** The tracks that shake or punch, and what they add to the values that are sent. */
export class Offsets {
  private readonly wobblesOf = new Map<number, readonly Wobble[]>();
  /** The cells whose `offsets` have entries. */
  private readonly filled = new Set<Cells>();

  constructor(
    private readonly heap: TrackHeap,
    private readonly cellsOf: (ref: number) => Cells | undefined,
  ) {}

  add(track: number, wobbles: readonly Wobble[]): void {
    this.wobblesOf.set(track, wobbles);
  }

  /** Withdraws a track's offsets, if it has any. */
  remove(track: number): void {
    if (!this.wobblesOf.size) return;
    this.eachOffset(track, (cells, slot, channel, cell) => {
      cells.touch(slot, channel, cell);
      cells.changes[cell] = NaN;
    });
    this.wobblesOf.delete(track);
  }

  /** Brings each stage's `Cells.offsets` up to date. Call it before cells are sent. */
  sum(): void {
    if (!this.wobblesOf.size && !this.filled.size) return;
    for (const { offsets } of this.filled) offsets.clear();
    this.filled.clear();
    for (const track of this.wobblesOf.keys()) this.eachOffset(track, this.addToSum);
  }

  private readonly addToSum: Visit = (cells, _slot, _channel, cell, offset) => {
    cells.offsets.set(cell, (cells.offsets.get(cell) ?? 0) + offset);
    this.filled.add(cells);
  };

  private eachOffset(track: number, visit: Visit): void {
    for (const wobble of this.wobblesOf.get(track) ?? []) {
      wobble.eachOffset(this.heap.words, track + STATE, (ref, channel, offset) => {
        const cells = this.cellsOf(ref);
        const slot = ref % STAGE_SIZE;
        if (cells) visit(cells, slot, channel, cells.find(slot, channel), offset);
      });
    }
  }
}

type Visit = (cells: Cells, slot: number, channel: number, cell: number, offset: number) => void;
