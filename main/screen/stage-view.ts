import { CLOCK, CLOCK_STEP, SEQ, type Frame } from '../../src/protocol/frame.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { RunClaim } from '../kernel/runs/run.js';
import type { ChannelSet } from '../kernel/targets/channel-set.js';
import type { FrameWriter, TargetStore } from '../kernel/targets/store.js';
import { WriteGate } from '../kernel/targets/write-gate.js';
import { FrameReader, type FrameTarget } from './frame-reader.js';
import { changeIn } from './velocity.js';

/** One message's patches: the steps from its date to the first frame that has seen it. */
interface Answer {
  readonly seq: number;
  readonly steps: Frame[];
  /** The clock at which it was last written. */
  writtenAt: number;
  /** Whether all of its last step has been written. */
  isOver: boolean;
}

/** Joins one stage's frames and patches to its store. */
export class StageView implements FrameTarget {
  readonly reader: FrameReader;
  /** Hears of each frame before it is written. */
  onFrame: ((frame: Frame) => void) | undefined;
  /** The last command message that the frame on screen had seen. */
  frameSeq = 0;
  /** The clock at which the tick of that frame ends. */
  frameClock = 0;
  private readonly gate: WriteGate;
  private readonly writer: FrameWriter;
  /** The answers that the frames on screen have not caught up with. Oldest first. */
  private answers: Answer[] = [];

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

  /** The latest clock that the frame on screen, or a patch, has values for. */
  get reached(): number {
    return Math.max(this.frameClock, this.answers.at(-1)?.steps.at(-1)?.f64[CLOCK] ?? 0);
  }

  /** The clock of the values that were last written by the patches of some messages, or 0 if none were. */
  clockPatched(firstSeq: number, lastSeq: number): number {
    const answer = this.answers.findLast(({ seq, writtenAt }) => seq <= lastSeq && writtenAt >= 0);
    if (!answer || answer.seq < firstSeq) return 0;
    const { steps, writtenAt } = answer;
    const first = steps[0].f64[CLOCK] - steps[0].f64[CLOCK_STEP];
    return Math.min(Math.max(writtenAt, first), steps[steps.length - 1].f64[CLOCK]);
  }

  /** The units by which the values on screen move a channel while the clock moves by one. */
  velocityOf(slot: number, channel: number, clock: number): number {
    let velocity = 0;
    const read = (frame: Frame): void => {
      const { f64 } = frame;
      // A batch gets no frames while nothing in it moves, so its last one may be long over.
      if (f64[CLOCK_STEP] && clock < f64[CLOCK] + f64[CLOCK_STEP])
        velocity = changeIn(frame, slot, channel) / f64[CLOCK_STEP];
    };
    this.reader.reread(read);
    // The answer to a later command has the motion that frames have yet to bring.
    for (const answer of this.answers) {
      const step = stepAt(answer, clock + 1e-6);
      if (answer.seq > this.frameSeq && changeIn(step, slot, channel)) read(step);
    }
    return velocity;
  }

  private write(frame: Frame, tickLeft: number): void {
    if (this.writer.writeFrame(frame, tickLeft)) this.store.wrote = true;
  }

  showFrame(frame: Frame, { tickLeft }: FrameReader): void {
    this.onFrame?.(frame);
    this.frameClock = frame.f64[CLOCK];
    this.gate.beginFrame((this.frameSeq = frame.f64[SEQ]));
    this.write(frame, tickLeft);
  }

  addPatch(patch: Frame): void {
    const seq = patch.f64[SEQ];
    const last = this.answers.at(-1);
    if (last?.seq === seq) return void last.steps.push(patch);
    if (seq <= this.frameSeq) return;
    this.gate.noteAnswer(seq);
    this.answers.push({ seq, steps: [patch], writtenAt: -Infinity, isOver: false });
  }

  /** Writes the patches that have something new to show at a clock, except to the `skipped` slots. */
  showPatches(clock: number, skipped?: ReadonlySet<number>): void {
    if (!this.answers.length) return;
    const { gate } = this;
    this.answers = this.answers.filter(({ seq }) => gate.hasFence(seq));
    for (const answer of this.answers) {
      const { f64 } = answer.steps[answer.steps.length - 1];
      if (clock <= answer.writtenAt || answer.isOver) continue;
      answer.writtenAt = clock;
      answer.isOver = clock >= f64[CLOCK] && !skipped?.size;
      const step = stepAt(answer, clock);
      // The step at the date takes no time. Its changes are those of going back, which must not show.
      const part = step.f64[CLOCK_STEP] && (step.f64[CLOCK] - clock) / step.f64[CLOCK_STEP];
      gate.admitPatch(
        answer.seq,
        () => this.write(step, part > 0 ? Math.min(part, 1) : 0),
        skipped,
      );
    }
  }

  /** Writes some channels as they are at the end of the tick that is on screen. It says whether it could. */
  showTickEnd(only: ReadonlyMap<number, ChannelSet>, clock: number): boolean {
    const { gate } = this;
    const writeOnly = (frame: Frame): void => gate.admitOnly(only, () => this.write(frame, 0));
    const found = this.reader.reread((frame) => {
      gate.beginFrame(this.frameSeq);
      writeOnly(frame);
    });
    for (const answer of found ? this.answers : [])
      gate.admitPatch(answer.seq, () => writeOnly(stepAt(answer, clock)));
    return found;
  }
}

function stepAt({ steps }: Answer, clock: number): Frame {
  return steps.find(({ f64 }) => f64[CLOCK] >= clock) ?? steps[steps.length - 1];
}
