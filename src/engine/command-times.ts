import { COMMAND_TIMES, COMMAND_TIME_WORDS } from '../protocol/frame.js';
import type { FrameWriter } from './frame-writer.js';
import type { TrackRunner } from './track-runner.js';

/** In place of a serial, until the next tick. It is above any serial that a reader has shown. */
const NOT_SENT = Infinity;

/** Where on the engine's clock one command message took effect. */
interface CommandTime {
  readonly seq: number;
  /** The first frame that carried it. The tick after the message sets this and the two below. */
  serial: number;
  /** The clock before that tick. */
  clockBefore: number;
  /** The clock at which the message's fresh runs are at time 0. */
  freshStart: number;
}

/**
 * Tells the page when its undated commands took effect, so that it can work out each run's time. Readers
 * skip frames, so every frame repeats a command time until one that carries it has been shown.
 */
export class CommandTimes {
  private readonly unseen: CommandTime[] = [];

  add(seq: number): void {
    this.unseen.push({ seq, serial: NOT_SENT, clockBefore: 0, freshStart: 0 });
  }

  /**
   * Writes the first section of frame `serial`, whose tick will take the clock on by `clockStep`.
   */
  send(writer: FrameWriter, serial: number, runner: TrackRunner, clockStep: number): void {
    const { unseen } = this;
    const acked = writer.sink.acked();
    while (unseen.length && unseen[0].serial <= acked) unseen.shift();
    const frame = writer.beginSection(COMMAND_TIMES, unseen.length * COMMAND_TIME_WORDS);
    for (const time of unseen) {
      if (time.serial === NOT_SENT) {
        time.serial = serial;
        time.clockBefore = runner.clock;
        time.freshStart = runner.clock + clockStep;
      }
      frame.f64[writer.at] = time.seq;
      frame.f64[writer.at + 1] = time.clockBefore;
      frame.f64[writer.at + 2] = time.freshStart;
      writer.countRecords(frame, 1, COMMAND_TIME_WORDS);
    }
  }
}
