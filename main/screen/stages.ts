import { Frame, SEQ } from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import { Ring } from '../../src/protocol/ring.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { RunClaim } from '../kernel/runs/run.js';
import type { FixedStore, TargetStore } from '../kernel/targets/store.js';
import { FrameReader, type FrameTarget } from './frame-reader.js';
import { TargetWriter } from './write-targets.js';

/** Joins one stage's frames to its store. */
class StageView implements FrameTarget {
  readonly reader: FrameReader;
  /** Hears of each frame before it is written. */
  onFrame: ((frame: Frame) => void) | undefined;

  constructor(
    { tickMs, connection }: Kernel,
    private readonly store: TargetStore<RunClaim>,
    private readonly writer: Pick<FixedStore<RunClaim>, 'writeFrame'>,
  ) {
    const { stage } = store;
    this.reader = new FrameReader(tickMs, (ack, buffers) =>
      connection.link?.acknowledge({ stage, ack, buffers }),
    );
  }

  showFrame(frame: Frame, { tickLeft }: FrameReader): void {
    this.onFrame?.(frame);
    this.store.gate.beginFrame(frame.f64[SEQ]);
    if (this.writer.writeFrame(frame, tickLeft)) this.store.wrote = true;
  }

  showPatch(patch: Frame): void {
    this.store.gate.beginPatch(patch.f64[SEQ]);
    if (this.writer.writeFrame(patch, 0)) this.store.wrote = true;
  }
}

/** Takes in the frames of all a runtime's stages, and writes them. */
export class Stages {
  /** Stage 0, whose frames also tell the time. */
  readonly first: StageView;
  /** By stage. */
  private readonly views: (StageView | undefined)[];

  constructor(private readonly kernel: Kernel) {
    const { objects } = kernel.stores;
    this.first = new StageView(kernel, objects, new TargetWriter(objects));
    this.views = [this.first];
  }

  private viewOf(stage: number): StageView | undefined {
    const store = this.kernel.stores.byStage[stage] as FixedStore<RunClaim> | undefined;
    if (store && !this.views[stage]) {
      const view = (this.views[stage] = new StageView(this.kernel, store, store));
      view.reader.ring = store.ring;
    }
    // The view of a closed store is let go here, and its frames with it.
    return (this.views[stage] = store && this.views[stage]);
  }

  /** Takes in a report's frames, and writes its patches at once. */
  receive({ ring, frames, patches }: Report): void {
    if (ring) this.first.reader.ring = new Ring(ring);
    for (const [stage, buffer] of frames) this.viewOf(stage)?.reader.receive(buffer);
    for (const [stage, buffer] of patches) this.viewOf(stage)?.showPatch(new Frame(buffer));
  }

  /** Shows every stage at one of the engine's times, or as near as there are frames for. It says whether that was news. */
  show(engineTime: number): boolean {
    const { first } = this;
    let news = first.reader.read(engineTime, first);
    for (let stage = 1; stage < this.kernel.stores.byStage.length; stage++) {
      const view = this.viewOf(stage);
      if (view?.reader.read(first.reader.shown, view)) news = true;
    }
    return news;
  }
}
