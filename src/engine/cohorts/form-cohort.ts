import { EPSILON, isWritten } from '../cursor.js';
import { SPARE_REGISTERS } from '../formula/compiler.js';
import { compile, type FormulaChannel } from '../formula/formula.js';
import { quantityOf, type Quantity } from '../formula/quantity.js';
import type { Stage } from '../stage.js';
import { Leaf } from '../steps/leaf.js';
import { Spring } from '../steps/nonlinear.js';
import type { Step } from '../steps/step.js';
import type { TrackRunner } from '../track-runner.js';
import { DELAY, NEXT_ON_NODE, ROW, STATE } from '../tracks.js';
import { Cohort, type CohortChannel, type Layer } from './cohort.js';
import { ShapeNumbers } from './shape-numbers.js';

/** A layer while its cohort is being formed. */
interface Draft extends Layer {
  readonly root: Step;
  readonly tracks: Int32Array;
}

/** The first leaf that writes a channel, or with `owning` the first To step. */
function firstLeaf(step: Step, channel: number, owning = false): Leaf | undefined {
  if (step instanceof Leaf)
    return step.channels.includes(channel) && (!owning || step.owns) ? step : undefined;
  for (const child of step.children) {
    const leaf = firstLeaf(child, channel, owning);
    if (leaf) return leaf;
  }
  return undefined;
}

/** Makes a cohort of awake nodes whose running tracks seem to have the same shapes. */
export class CohortFormer {
  /** For each node, whether the formulas have been found to be wrong for it. */
  readonly refused: Uint8Array;

  constructor(
    private readonly runner: TrackRunner,
    private readonly stage: Stage,
    private readonly slots: readonly number[],
  ) {
    this.refused = new Uint8Array(slots.length);
  }

  /** Returns the cohort with all its seats empty, or nothing if an action has no formula. */
  form(adapted: boolean): Cohort | undefined {
    const drafts: Draft[] = [];
    for (const tracks of this.listTracks()) {
      const draft = this.draft(tracks);
      if (!draft) return undefined;
      drafts.push(draft);
    }
    const layers = drafts.map(({ formula, startClock, rate }) => ({ formula, startClock, rate }));
    const cohort = new Cohort(
      Int32Array.from(this.slots, (slot) => ~slot),
      layers,
      adapted,
    );
    if (cohort.registers > SPARE_REGISTERS) return undefined;
    cohort.begin(Float64Array.of(this.runner.clock));
    for (const channel of cohort.channels) this.fitBase(channel, drafts);
    cohort.endClocks.fill(Infinity);
    for (const { formula, startClock, rate } of layers) {
      for (let seat = 0; seat < this.slots.length; seat++) {
        const end = startClock.at(seat) + (formula.duration.at(seat) - 2 * EPSILON) / rate.at(seat);
        if (end < cohort.endClocks[seat]) cohort.endClocks[seat] = end;
      }
    }
    return cohort;
  }

  /** Each node's first running track, then each one's second, and so on. */
  private listTracks(): Int32Array[] {
    const { runner, slots } = this;
    const layers: Int32Array[] = [];
    slots.forEach((slot, seat) => {
      let layer = 0;
      let track = this.stage.firstTrack[slot];
      for (; track; track = runner.heap.integers[2 * track + NEXT_ON_NODE]) {
        if (!runner.isRunning(track)) continue;
        if (!seat) layers.push(new Int32Array(slots.length).fill(track));
        if (layer < layers.length) layers[layer][seat] = track;
        layer++;
      }
      if (layer !== layers.length) this.refused[seat] = 1;
    });
    return layers;
  }

  private bySeat(valueAt: (seat: number) => number): Quantity {
    const values = new Float64Array(this.slots.length);
    for (let seat = 0; seat < values.length; seat++) values[seat] = valueAt(seat);
    return quantityOf(values);
  }

  private draft(tracks: Int32Array): Draft | undefined {
    const { runner, slots } = this;
    const { cells } = this.stage;
    const { words, integers } = runner.heap;
    const program = runner.programOf(tracks[0]);
    const numbers = new ShapeNumbers(program, integers[2 * tracks[0] + ROW], slots.length);
    tracks.forEach((track, seat) => {
      if (numbers.add(seat, runner.programOf(track), integers[2 * track + ROW])) return;
      this.refused[seat] = 1;
      tracks[seat] = tracks[0];
    });
    const { root } = program;
    const starts = new Map<number, Quantity>();
    const formula = compile(root, {
      rows: slots.length,
      countsSignals: true,
      numberOf: numbers.numberOf,
      startOf: (channel) => {
        const at = STATE + root.startAddressOf(channel);
        const startAt = (seat: number): number => {
          const cell = cells.find(slots[seat], channel);
          return isWritten(words, tracks[seat] + at)
            ? words[tracks[seat] + at]
            : cells.values[cell];
        };
        if (!starts.has(channel))
          starts.set(channel, numbers.equalColumns.shared(this.bySeat(startAt)));
        return starts.get(channel) as Quantity;
      },
      velocityOf: (channel, isAtHead) => {
        const leaf = firstLeaf(root, channel) as Leaf;
        const isFirst = leaf instanceof Spring && (isAtHead || !root.changesOwner);
        const at = STATE + leaf.offset + leaf.channels.length + leaf.channels.indexOf(channel);
        return this.bySeat((seat) => (isFirst && words[tracks[seat] + at]) || 0);
      },
    });
    if (!formula) return undefined;
    const rate = this.bySeat((seat) => runner.runOf(tracks[seat]).speed / runner.tickRate);
    const startClock = this.bySeat((seat) => {
      const { clock, time } = runner.runOf(tracks[seat]);
      return clock + (words[tracks[seat] + DELAY] - time) / rate.at(seat);
    });
    return { formula, startClock, rate, root, tracks };
  }

  /**
   * Makes the formulas meet the cells' present values. What else has moved a cell can be carried as a constant,
   * unless a To step is still to read it. A node for which that is so is refused.
   */
  private fitBase(target: CohortChannel, drafts: readonly Draft[]): void {
    const { runner, slots, refused } = this;
    const { cells } = this.stage;
    const { channel, latest } = target;
    const outputIn = ({ formula }: Draft): FormulaChannel | undefined =>
      formula.channels.find((each) => each.channel === channel);
    const writers = drafts.filter(outputIn);
    const [absolute, second] = writers.filter((draft) => outputIn(draft)?.isAbsolute);
    if (second) refused.fill(1);
    const toStep = absolute && firstLeaf(absolute.root, channel, true);
    const isOneToStep = absolute && outputIn(absolute)?.takenAt;
    const size = absolute ? STATE + runner.programOf(absolute.tracks[0]).stateSize : 0;
    target.base = this.bySeat((seat) => {
      const cell = cells.find(slots[seat], channel);
      const base = cells.values[cell] - latest[seat];
      const isAlone = Math.abs(base) <= 1e-9 * (Math.abs(latest[seat]) + 100);
      if (!absolute) return base;
      const track = absolute.tracks[seat];
      const isOwner = cells.owners[cell] >= track && cells.owners[cell] < track + size;
      const hasBegun = !!toStep && isWritten(runner.heap.words, track + STATE + toStep.offset);
      if (isAlone && writers.length === 1 && (isOwner || !hasBegun)) return 0;
      if (isOneToStep && isOwner && hasBegun && cells.factorOf(cell) === 1) return base;
      refused[seat] = 1;
      return 0;
    });
  }
}
