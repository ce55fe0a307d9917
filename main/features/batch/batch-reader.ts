// What reads a batch on a thread that has no kernel. A reader that stops reading lapses, and frames then leave out
// what it has not seen, so each kind has its own way to catch up.

import { clampOutput } from '../../../src/channels.js';
import { toWallTime } from '../../../src/protocol/clock-line.js';
import { Frame, SEQ, SINCE } from '../../../src/protocol/frame.js';
import type { Mail, Port, Receipt, SharedParts } from '../../../src/protocol/messages.js';
import { takeSeat } from '../../../src/protocol/ring-layout.js';
import { Ring } from '../../../src/protocol/ring.js';
import { BLEND, BLEND_IN_PLACE } from '../../../src/simd/binary.js';
import { FrameReader, type FrameTarget } from '../../screen/frame-reader.js';
import { blendersFor, type FindBlender } from './blend.js';
import { hasColour } from './columns.js';
import { writeRows } from './write-rows.js';

/** A read that the engine has written over is tried this many times. */
const MOST_READS = 4;

abstract class BatchReader implements FrameTarget {
  protected readonly frames: FrameReader;
  /** By channel id. */
  protected readonly columns: Float32Array[] = [];
  protected findBlender: FindBlender;
  protected wrote = false;

  constructor(protected readonly parts: SharedParts) {
    this.frames = new FrameReader(
      parts.tickMs,
      (ack, buffers) => this.acknowledge(ack, buffers),
      true,
    );
    for (const [name, channel] of parts.channels) this.columns[channel] = parts.values[name];
    this.findBlender = this.blendersOf(parts.seat?.number ?? 0);
  }

  protected blendersOf(number: number): FindBlender {
    return blendersFor({ BLEND, BLEND_IN_PLACE }, this.parts.memory, number);
  }

  protected acknowledge(_ack: number, _buffers: ArrayBuffer[]): void {}

  showFrame(frame: Frame, { tickLeft }: FrameReader): void {
    if (
      frame.f64[SEQ] >= this.parts.seq &&
      writeRows(frame, tickLeft, this.columns, this.findBlender)
    )
      this.wrote = true;
  }

  protected read(now: number): void {
    const present = performance.now();
    const moment = this.parts.tickMs ? toWallTime(present) + now - present : Infinity;
    this.frames.read(moment, Infinity, this);
  }
}

/** Reads frames in shared memory. What they leave out is in the batch's resting values. */
export class RingReader extends BatchReader {
  private readonly ring: Ring;
  /** The serial up to which `columns` have every change. */
  private complete = 0;

  constructor(parts: SharedParts) {
    super(parts);
    this.frames.ring = this.ring = new Ring(parts.ring!, parts.seat);
  }

  override showFrame(frame: Frame, reader: FrameReader): void {
    if (frame.f64[SEQ] < this.parts.seq) return;
    if (frame.f64[SINCE] > this.complete) this.copyResting();
    super.showFrame(frame, reader);
    this.complete = Math.max(reader.acked, frame.f64[SINCE]);
  }

  private copyResting(): void {
    const { parts, columns } = this;
    const isColoured = hasColour(columns);
    parts.channels.forEach(([, channel], index) => {
      const resting = new Float32Array(parts.resting!, 4 * index * parts.count, parts.count);
      for (let row = 0; row < resting.length; row++)
        columns[channel][row] = clampOutput(channel, resting[row], isColoured);
    });
    this.wrote = true;
  }

  private hasSeat(): boolean {
    const { ring } = this;
    if (ring.keepSeat()) return true;
    const seat = takeSeat(ring.buffer, this.parts.framesToLapse);
    if (seat) this.findBlender = this.blendersOf((ring.seat = seat).number);
    return !!seat;
  }

  update(now: number): boolean {
    const { frames } = this;
    this.wrote = false;
    for (let left = this.hasSeat() ? MOST_READS : 0; left--;) {
      frames.wasTorn = false;
      try {
        this.read(now);
      } catch (error) {
        if (!frames.wasTorn) throw error;
      }
      if (!frames.wasTorn) break;
      // Half of one frame and half of the next may have put anything in any row.
      this.complete = -1;
    }
    return this.wrote;
  }

  leave(): void {
    if (this.ring.keepSeat()) this.ring.ack(-1);
  }
}

/** Reads frames that are posted. When it has lapsed, it asks for all the values. */
export class PortReader extends BatchReader {
  private port!: Port<Mail, Receipt>;
  private readonly pagePort: Port<Port<Mail, Receipt>, never>;
  private hasLapsed = false;
  /** All the values, which the frames that have come since build on. */
  private whole: Frame | undefined;

  constructor(parts: SharedParts) {
    super(parts);
    this.listenTo(parts.port as Port<Mail, Receipt>);
    this.pagePort = parts.pagePort as Port<Port<Mail, Receipt>, never>;
    this.pagePort.onmessage = ({ data }) => {
      this.port.close();
      this.listenTo(data);
      this.hasLapsed = false;
    };
    this.pagePort.unref?.();
  }

  private listenTo(port: Port<Mail, Receipt>): void {
    this.port = port;
    port.onmessage = ({ data }) => {
      if (data === 'lapsed') this.hasLapsed = true;
      else if ('whole' in data) {
        this.frames.giveBack();
        this.whole = new Frame(data.whole);
      } else this.frames.receive(data);
    };
    port.unref?.();
  }

  protected override acknowledge(ack: number, buffers: ArrayBuffer[], resumes = false): void {
    this.port.postMessage({ stage: 0, ack, buffers, resumes }, buffers);
  }

  update(now: number): boolean {
    const { whole } = this;
    if (this.hasLapsed) this.acknowledge(0, [], true);
    this.hasLapsed = false;
    this.whole = undefined;
    this.wrote = !!whole && writeRows(whole, 0, this.columns, this.findBlender);
    this.read(now);
    return this.wrote;
  }

  leave(): void {
    this.acknowledge(-1, []);
    this.port.close();
    this.pagePort.close();
  }
}
