import { LatestFrame, type FrameSink } from '../src/engine/frame-writer.js';
import { END, SERIAL, framesInReach, framesToLapse, type Frame } from '../src/protocol/frame.js';
import type { Mail, Port, Receipt } from '../src/protocol/messages.js';
import { allocateRing } from '../src/protocol/ring-layout.js';
import { Ring } from '../src/protocol/ring.js';
import { WeakList } from '../src/weak-list.js';

const FIRST_WORDS = 512;
const PAGE_WORDS = 512;
/** Frames larger than this are kept in fewer copies: room for jitter is not worth their memory. */
const LARGE_WORDS = 32_768;

/** Publishes frames in shared memory. */
export class RingSink implements FrameSink {
  /** A ring that the page has not been sent yet. */
  unsentRing: SharedArrayBuffer | undefined;
  /**
   * Whether the latest frame went unpublished, because readers had locked every frame of the ring.
   */
  missed = false;
  private ring: Ring;
  private index = 0;
  private floor = 0;
  /** Takes the writes of a frame that is missed. */
  private readonly spare = new LatestFrame();

  /** A batch brings its own ring, which is large enough for any frame. */
  constructor(
    private readonly tickMs: number,
    given?: SharedArrayBuffer,
  ) {
    this.ring = given ? new Ring(given) : this.makeRing(FIRST_WORDS);
    // The system hands memory over a page at a time when it is first written, which would hold up a first run.
    for (const { f64 } of this.ring.frames)
      for (let word = PAGE_WORDS; word < f64.length && !f64[SERIAL]; word += PAGE_WORDS)
        f64[word] = 0;
  }

  get bytes(): number {
    return this.ring.buffer.byteLength;
  }

  private makeRing(words: number): Ring {
    const ring = new Ring(
      allocateRing(Math.max(2, framesInReach(this.tickMs) + (words > LARGE_WORDS ? -1 : 1)), words),
    );
    this.unsentRing = ring.buffer;
    return ring;
  }

  acked(): number {
    return (this.floor = Math.max(this.floor, this.ring.acked(framesToLapse(this.tickMs))));
  }

  open(): Frame {
    this.index = this.ring.beginWrite(framesToLapse(this.tickMs));
    this.missed = this.index < 0;
    return this.missed ? this.spare.open() : this.ring.frames[this.index];
  }

  grow(words: number): Frame {
    if (this.missed) return this.spare.grow(words);
    this.ring = this.makeRing(words);
    return this.open();
  }

  close(): void {
    if (!this.missed) this.ring.endWrite(this.index);
  }
}

/**
 * The buffers and progress of one reader of posted frames. It has only a few buffers, so a reader
 * that stalls costs no more memory.
 */
export class Mailbox {
  acked = 0;
  /** The serial of the last frame it was sent. */
  sent = 0;
  /** How many frames there have been since it last showed one. */
  missed = 0;
  private readonly returned: ArrayBuffer[] = [];

  constructor(
    private buffersToMake: number,
    readonly port?: Port<Receipt, Mail>,
  ) {}

  /** Whether the reader has every buffer, so that no frame can be sent to it. */
  get full(): boolean {
    return !this.buffersToMake && !this.returned.length;
  }

  accept({ ack, buffers }: Receipt): void {
    if (ack > this.acked) this.missed = 0;
    this.acked = Math.max(this.acked, ack);
    this.returned.push(...buffers);
  }

  /** Lets go of the buffers that the reader has given back. They are made again when they are needed. */
  dropBuffers(): void {
    this.buffersToMake += this.returned.splice(0).length;
  }

  copy({ f64, i32 }: Frame): ArrayBuffer {
    const bytes = 8 * f64[END];
    let buffer = this.returned.pop();
    if (!buffer) this.buffersToMake--;
    if (!buffer || buffer.byteLength < bytes) buffer = new ArrayBuffer(f64.byteLength);
    new Int32Array(buffer).set(i32.subarray(0, bytes / 4));
    this.sent = f64[SERIAL];
    return buffer;
  }
}

/** Publishes frames by posting a copy of the latest to each reader that has room for it. */
export class MessageSink extends LatestFrame {
  readonly page: Mailbox;
  /** The other readers, but for those that have lapsed. */
  private readonly others = new Set<Mailbox>();
  /** A port lives for as long as its other end does, so a reader that was terminated leaves nothing here. */
  private readonly ports = new WeakList<Port<Receipt, Mail>>();
  private readonly buffersEach: number;
  private countedSerial = 0;

  constructor(private readonly tickMs: number) {
    super();
    this.buffersEach = framesInReach(tickMs) + 2;
    this.page = new Mailbox(this.buffersEach);
  }

  override get bytes(): number {
    return super.bytes * (1 + this.buffersEach * (1 + this.others.size));
  }

  override acked(): number {
    let least = this.page.acked;
    for (const mailbox of this.others) least = Math.min(least, mailbox.acked);
    return least;
  }

  hasUnsentFrame(mailbox: Mailbox): boolean {
    return mailbox.sent < this.frame.f64[SERIAL];
  }

  /** `wholeFrame` makes a frame of all the values, for when the reader has lapsed and comes back. */
  addReader(port: Port<Receipt, Mail>, wholeFrame: () => ArrayBuffer): void {
    const { others } = this;
    const mailbox = new Mailbox(this.buffersEach, port);
    // The next frame has all the values, so a new reader needs nothing from before it.
    mailbox.acked = this.page.acked;
    others.add(mailbox);
    this.ports.add(port);
    port.onmessage = ({ data }) => {
      mailbox.accept(data);
      if (data.ack < 0) {
        others.delete(mailbox);
        return port.close();
      }
      if (data.resumes && !others.has(mailbox)) {
        const whole = wholeFrame();
        mailbox.acked = mailbox.sent = this.frame.f64[SERIAL];
        mailbox.missed = 0;
        others.add(mailbox);
        port.postMessage({ whole }, [whole]);
      }
      if (others.has(mailbox)) this.postToOthers();
      else mailbox.dropBuffers();
    };
    port.unref?.();
  }

  postToOthers(): void {
    const isNew = this.countedSerial !== (this.countedSerial = this.frame.f64[SERIAL]);
    for (const mailbox of this.others) {
      if (isNew && ++mailbox.missed > framesToLapse(this.tickMs)) {
        this.others.delete(mailbox);
        mailbox.dropBuffers();
        mailbox.port?.postMessage('lapsed', []);
      } else if (!mailbox.full && this.hasUnsentFrame(mailbox)) {
        const buffer = mailbox.copy(this.frame);
        mailbox.port?.postMessage(buffer, [buffer]);
      }
    }
  }

  dispose(): void {
    this.postToOthers();
    for (const port of this.ports.newestFirst()) port.close();
  }
}
