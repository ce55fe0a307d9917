import { timeOfReading } from '../../src/protocol/clock-line.js';
import { ALL_TARGETS } from '../../src/protocol/commands.js';
import {
  COMMAND_TIME_WORDS,
  HEADER_WORDS,
  JITTER_MS,
  type Frame,
} from '../../src/protocol/frame.js';
import type { Report } from '../../src/protocol/messages.js';
import { OLDEST_DATE_MS } from '../kernel/connection/page-clock.js';
import type { Kernel } from '../kernel/runs/kernel.js';

/** Frames that are further apart than this are stalls, however many there are. */
const SLOWEST_FRAME_MS = 250;
/** The worker's copy of the clock is never this far ahead, unless this thread's time has stood still. */
const AHEAD_MS = 50;

/** A frame's timestamp is taken to be no older than this when the frame is drawn. */
const OLDEST_STAMP_MS = 34;
/** The compositor goes by a frame's timestamp, so streamed values that must run ahead of it lead by one refresh at most. */
const LONGEST_LEAD_MS = 17;
/** A frame that has used up that lead still moves on by this part of its interval, so that it never stands still. */
const LEAST_PROGRESS = 1 / 16;

/** Keeps the page's clock in step with the frames on screen, with the engine, and with the life of the page. */
export class ScreenClock {
  private lastTimestamp = NaN;
  private lastInterval = 0;
  private isAheadOfStamp = false;

  constructor(private readonly kernel: Kernel) {
    const page = kernel.manual ? undefined : (globalThis.document as Document | undefined);
    // A frozen page's worker is frozen too, so no time passes for either.
    const listeners = [
      [page, 'freeze', true],
      [page, 'resume', false],
      [page?.defaultView, 'pagehide', true],
      [page?.defaultView, 'pageshow', false],
    ] as const;
    for (const [source, type, held] of listeners)
      kernel.connection.lifeline.listen(source, type, () => this.setHeld(held));
  }

  private setHeld(held: boolean): void {
    const { clock, connection, rootScope } = this.kernel;
    if (!connection.link) return;
    const resumes = !held && !clock.line.scale;
    const reached = clock.line.at(0);
    clock.setPace(held);
    // The next frame may be stamped earlier than the present, and would show elements behind where they were held.
    if (resumes) {
      const stamp = Number(document.timeline?.currentTime ?? Infinity);
      const now = performance.now();
      clock.line.set(reached, Math.min(Math.max(stamp, now - OLDEST_STAMP_MS), now));
    }
    // Any message brings the engine the clock.
    connection.commands.setTimeScale(rootScope.timeScale);
    this.noteChange();
    connection.flush();
  }

  private noteChange(): void {
    for (const retimed of this.kernel.observers.retimed) retimed(undefined, ALL_TARGETS);
  }

  /** Takes over the worker's clock if the worker has set it back, or if it is well ahead. */
  receive({ reading, seq }: Report): void {
    if (!reading) return;
    const { clock, connection } = this.kernel;
    const { line } = clock;
    const now = performance.now();
    const isAhead =
      seq === connection.seq - 1 &&
      connection.empty &&
      reading.scale === line.scale &&
      reading.clock > line.at(now + AHEAD_MS) + 1e-6;
    if (reading.slips === line.slips && !isAhead) return;
    line.slips = reading.slips;
    clock.reset(reading.clock, timeOfReading(reading, now));
    for (const run of this.kernel.runs.byId) run?.clock.dateNoLaterThan(reading.clock);
    this.noteChange();
  }

  /** The first section of a frame of stage 0 says when the engine applied each recent undated message. */
  noteFrame({ f64, i32 }: Frame): void {
    const { untimed } = this.kernel.connection;
    let at = HEADER_WORDS + 1;
    for (let count = i32[2 * HEADER_WORDS + 1]; count--; at += COMMAND_TIME_WORDS) {
      const commandTime = untimed.get(f64[at]);
      if (commandTime) Object.assign(commandTime, { before: f64[at + 1], start: f64[at + 2] });
      untimed.delete(f64[at]);
    }
  }

  /** The clock to show for a frame's timestamp, or with none for the present. */
  clockFor(timestamp: number | undefined, now: number): number {
    const { clock, manual, tickMs } = this.kernel;
    const { line, latestDate, shown } = clock;
    if (manual) return Infinity;
    if (timestamp === undefined) return Math.max(line.at(now), shown);
    // One long interval is a stall, and two in a row are the pace of this screen.
    const interval = clock.framesFlow ? timestamp - this.lastTimestamp : 0;
    const pace = Math.min(interval, this.lastInterval, SLOWEST_FRAME_MS);
    clock.patienceMs = Math.max(OLDEST_DATE_MS, 2 * pace, 2 * tickMs);
    this.lastTimestamp = timestamp;
    this.lastInterval = interval;
    const wanted = line.at(Math.min(timestamp, now + tickMs + JITTER_MS));
    // A frame may be stamped earlier than a command that was given before it, which must show all the same.
    const isBeforeCommand = wanted <= latestDate && latestDate > shown;
    // That frame was shown ahead of its stamp, and the next would stand still if it went by its own.
    const isOvertaken = this.isAheadOfStamp && interval > 0 && wanted <= shown;
    this.isAheadOfStamp = isBeforeCommand || isOvertaken;
    if (!this.isAheadOfStamp) return Math.max(wanted, shown);
    const ticksPerMs = line.scale / tickMs;
    const furthest = Math.max(
      Math.max(wanted, latestDate) + LONGEST_LEAD_MS * ticksPerMs,
      shown + (isOvertaken ? LEAST_PROGRESS * interval * ticksPerMs : 0),
    );
    return Math.max(Math.min(line.at(now), furthest), shown);
  }
}
