import { ALL_TARGETS } from '../../src/protocol/commands.js';
import { Frame } from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import { Ring } from '../../src/protocol/ring.js';
import { eachClaim } from '../kernel/runs/claims.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { Run, RunClaim } from '../kernel/runs/run.js';
import type { ChannelSet } from '../kernel/targets/channel-set.js';
import type { FixedStore } from '../kernel/targets/store.js';
import { StageView } from './stage-view.js';
import { TargetWriter } from './write-targets.js';

/** Takes in the frames of all a runtime's stages, and writes them. */
export class Stages {
  /** Stage 0, whose frames also tell the time. */
  readonly first: StageView;
  /** The other stages, by their numbers. */
  private readonly views = new Map<number, StageView>();

  constructor(private readonly kernel: Kernel) {
    const { stores } = kernel;
    const { objects } = stores;
    this.first = new StageView(kernel, objects, (gate) => new TargetWriter(objects, gate));
    for (const store of stores.fixed) this.add(store);
    stores.onAdd = (store) => this.add(store);
  }

  private add(store: FixedStore<RunClaim>): void {
    const view = new StageView(this.kernel, store, (gate) => store.createWriter(gate));
    view.reader.ring = store.ring && new Ring(store.ring);
    this.views.set(store.stage, view);
  }

  viewOf(stage: number): StageView | undefined {
    // The view of a closed store is let go here, and its frames with it.
    if (!this.kernel.stores.byStage[stage]) this.views.delete(stage);
    return stage ? this.views.get(stage) : this.first;
  }

  /** Takes in a report's frames and patches. */
  receive({ ring, frames, patches }: Report): void {
    if (ring) this.first.reader.nextRing = new Ring(ring);
    for (const [stage, buffer] of frames) this.viewOf(stage)?.reader.receive(buffer);
    for (const [stage, buffer] of patches) this.viewOf(stage)?.addPatch(new Frame(buffer));
  }

  /** Shows the other stages' frames at a clock, once the first has been shown. It says whether that was news. */
  showBatches(clock: number, latest: number): boolean {
    let news = false;
    if (!this.views.size) return news;
    for (const stage of this.views.keys()) {
      const view = this.viewOf(stage);
      if (view?.reader.read(clock, latest, view)) news = true;
    }
    return news;
  }

  /** Writes every stage's patches, except to the `skipped` slots of stage 0. */
  showPatches(clock: number, skipped?: ReadonlySet<number>): void {
    this.first.showPatches(clock, skipped);
    if (this.views.size)
      for (const stage of this.views.keys()) this.viewOf(stage)?.showPatches(clock);
  }

  /** The clock of the values that the patches of some messages have written on any stage, or 0. */
  clockPatched(firstSeq: number, lastSeq: number): number {
    let clock = this.first.clockPatched(firstSeq, lastSeq);
    for (const view of this.views.values())
      if ((clock ||= view.clockPatched(firstSeq, lastSeq))) break;
    return clock;
  }

  /** Writes the end values of runs that end within the tick on screen, and says whether it could. */
  showEnds(runs: Iterable<Run>, clock: number): boolean {
    const byStage = new Map<number, Map<number, ChannelSet>>();
    for (const run of runs) {
      eachClaim(this.kernel, run, ALL_TARGETS, ({ stage }, slot, { channels }) => {
        const bySlot = byStage.get(stage) ?? new Map<number, ChannelSet>();
        const { mask = 0, others = [] } = bySlot.get(slot) ?? {};
        const both = {
          mask: mask | channels.mask,
          others: [...others, ...channels.others],
          reads: 0,
        };
        byStage.set(stage, bySlot.set(slot, both));
      });
    }
    return [...byStage].every(([stage, only]) => this.viewOf(stage)?.showTickEnd(only, clock));
  }
}
