import { Frame, SEQ } from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import { Ring } from '../../src/protocol/ring.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { RunClaim } from '../kernel/runs/run.js';
import type { FixedStore, FrameWriter, TargetStore } from '../kernel/targets/store.js';
import { WriteGate } from '../kernel/targets/write-gate.js';
import { FrameReader, type FrameTarget } from './frame-reader.js';
import { TargetWriter } from './write-targets.js';

/** Joins one stage's frames to its store. */
class StageView implements FrameTarget {
  readonly reader: FrameReader;
  /** Hears of each frame before it is written. */
  onFrame: ((frame: Frame) => void) | undefined;
  private readonly gate: WriteGate;
  private readonly writer: FrameWriter;

  constructor(
    { tickMs, connection }: Kernel,
    private readonly store: TargetStore<RunClaim>,
    createWriter: (gate: WriteGate) => FrameWriter,
  ) {
    this.gate = store.gate = new WriteGate(store, connection);
    this.writer = createWriter(this.gate);
    const { stage } = store;
    this.reader = new FrameReader(tickMs, (ack, buffers) =>
      connection.link?.acknowledge({ stage, ack, buffers }),
    );
  }

  showFrame(frame: Frame, { tickLeft }: FrameReader): void {
    this.onFrame?.(frame);
    this.gate.beginFrame(frame.f64[SEQ]);
    if (this.writer.writeFrame(frame, tickLeft)) this.store.wrote = true;
  }

  showPatch(patch: Frame): void {
    this.gate.beginPatch(patch.f64[SEQ]);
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
    const { stores } = kernel;
    const [objects, ...others] = stores.byStage;
    this.first = new StageView(kernel, objects, (gate) => new TargetWriter(objects, gate));
    this.views = [this.first];
    for (const store of others) if (store) this.add(store);
    stores.onAdd = (store) => this.add(store);
  }

  private add(store: FixedStore<RunClaim>): void {
    const view = new StageView(this.kernel, store, (gate) => store.createWriter(gate));
    view.reader.ring = store.ring && new Ring(store.ring);
    this.views[store.stage] = view;
  }

  private viewOf(stage: number): StageView | undefined {
    // The view of a closed store is let go here, and its frames with it.
    if (!this.kernel.stores.byStage[stage]) this.views[stage] = undefined;
    return this.views[stage];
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
    for (let stage = 1; stage < this.views.length; stage++) {
      const view = this.viewOf(stage);
      if (view?.reader.read(first.reader.shown, view)) news = true;
    }
    return news;
  }
}
