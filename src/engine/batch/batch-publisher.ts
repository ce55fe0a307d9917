import { HEADER_WORDS, SINCE, batchFrameWords } from '../../protocol/frame.js';
import { FrameWriter, LatestFrame, type FrameSink } from '../frame-writer.js';
import type { Stage } from '../stage.js';
import { ChannelFeed, addRecords } from './batch-frames.js';
import type { RunOnChannels } from './row-channel.js';
import type { Rows } from './rows.js';
import { workOut } from './work-out.js';

/** Keeps what a batch's readers have been given, and writes its frames and patches. */
export class BatchPublisher {
  /** The feeds that the answer to the message being applied must hold. */
  readonly patched = new Set<ChannelFeed>();
  /** Whether any feed has changed since the last frame. */
  isTouched = false;
  private readonly feeds = new Map<number, ChannelFeed>();
  private readonly writer: FrameWriter;

  constructor(
    private readonly stage: Stage,
    private readonly rows: Rows,
    private readonly tickRate: number,
    sink: FrameSink,
  ) {
    this.writer = new FrameWriter(sink);
  }

  addFeed(channel: number): ChannelFeed {
    const feed = new ChannelFeed(channel, this.rows);
    this.feeds.set(channel, feed);
    return feed;
  }

  /** Puts all the values of some feeds in the next frames. */
  resend(feeds: Iterable<ChannelFeed> = this.feeds.values()): void {
    for (const feed of feeds) feed.resend(this.stage.cells.serial);
    this.isTouched = true;
  }

  /** Has the values that frames leave out kept in shared memory, for readers that have lapsed. */
  keepResting(memory: SharedArrayBuffer): void {
    const { count } = this.rows;
    [...this.feeds.values()].forEach((feed, index) =>
      feed.keepResting(new Float32Array(memory, 4 * index * count, count)),
    );
  }

  /** A frame of all the values, for one reader. */
  wholeFrame(): ArrayBuffer {
    const sink = new LatestFrame();
    const writer = new FrameWriter(sink);
    writer.reserve(batchFrameWords(this.rows.count, this.feeds.size));
    for (const feed of this.feeds.values()) {
      feed.beginFrame();
      feed.writeStill(-1, writer);
    }
    writer.close(new Float64Array(HEADER_WORDS));
    return sink.frame.f64.buffer as ArrayBuffer;
  }

  /** Brings the feeds up to the runs' times. With a writer, it writes the chunks that have changed. */
  workOut(runs: readonly RunOnChannels[], writer?: FrameWriter): void {
    for (const feed of this.feeds.values()) feed.beginFrame();
    this.isTouched = true;
    workOut(runs, this.rows, this.stage.cells.serial, this.tickRate, writer);
  }

  writePatch(runs: readonly RunOnChannels[], writer: FrameWriter | undefined): void {
    if (!this.patched.size) return;
    writer?.reserve(batchFrameWords(this.rows.count, this.patched.size));
    this.workOut(runs, writer);
    if (writer) for (const feed of this.patched) feed.writeStill(-1, writer);
  }

  /** Writes a tick's frame. The stage's own writer must have the tracked rows' records. */
  publish(runs: readonly RunOnChannels[], header: Float64Array): void {
    const { writer } = this;
    const acked = writer.sink.acked();
    this.workOut(runs, writer);
    for (const feed of this.feeds.values()) feed.writeStill(Math.max(acked, 0), writer);
    addRecords(this.stage.writer, this.feeds, this.rows, writer);
    header[SINCE] = acked;
    writer.close(header);
    this.isTouched = false;
  }
}
