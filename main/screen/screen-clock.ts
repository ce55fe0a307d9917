import {
  CLOCK,
  CLOCK_STEP,
  COMMAND_TIME_WORDS,
  HEADER_WORDS,
  SEQ,
  type Frame,
} from '../../src/protocol/frame.js';
import type { Kernel } from '../kernel/runs/kernel.js';
import type { FrameReader } from './frame-reader.js';

/** The engine's clock as the screen shows it. The frames of stage 0 tell it. */
export class ScreenClock {
  /** The last command message whose effects the frames have shown. */
  shownSeq = 0;
  /** How far the tick on screen moved the clock. */
  shownStep = 0;
  /** Whether a frame is being shown at each refresh. Otherwise the frame on screen may be of any age. */
  framesFlow = false;
  // It starts as a fraction so that it is stored as one, and writing it allocates nothing.
  private shownClock = NaN;

  constructor(
    private readonly kernel: Kernel,
    private readonly reader: FrameReader,
  ) {
    this.shownClock = 0;
  }

  /** A frame of stage 0 is being shown. */
  noteFrame(frame: Frame): void {
    const { f64, i32 } = frame;
    const { inFlight } = this.kernel.connection;
    // The frame's first section says when the engine applied each recent message.
    let at = HEADER_WORDS + 1;
    for (let count = i32[2 * HEADER_WORDS + 1]; count--; at += COMMAND_TIME_WORDS) {
      const [commandTime] = inFlight;
      if (commandTime?.seq !== f64[at]) continue;
      commandTime.before = f64[at + 1];
      commandTime.start = f64[at + 2];
      this.reader.noteAnswer(frame, commandTime.sentAt);
      inFlight.shift();
    }
    this.shownClock = f64[CLOCK] - f64[CLOCK_STEP] * this.reader.tickLeft;
    this.shownStep = f64[CLOCK_STEP];
    this.shownSeq = f64[SEQ];
  }

  /** The clock at one of the engine's times. It is never before the frame on screen. */
  at(engineTime: number): number {
    const { shownClock, shownStep, kernel, reader } = this;
    if (!shownStep || kernel.manual) return shownClock;
    return shownClock + (Math.max(engineTime - reader.shown, 0) / kernel.tickMs) * shownStep;
  }

  /**
   * A run that needs frames has the time of the frame on screen, and while frames flow the other runs keep
   * in step with it. When none flow, those have the engine's time of one tick ago: a run that is
   * resumed gains up to a tick, so any later time could make its callbacks early.
   */
  for(needsFrames: boolean): number {
    if (needsFrames || (this.framesFlow && !globalThis.document?.hidden)) return this.shownClock;
    return this.at(this.reader.engineTime(performance.now()) - this.kernel.tickMs);
  }
}
