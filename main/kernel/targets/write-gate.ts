import { withRoom } from '../../../src/grow.js';
import { EVERY_CHANNEL, type ChannelSet } from './channel-set.js';
import type { Claim } from './claim.js';

/** Channels that a frame may not write unless the engine had applied message `seq` when it made the frame. */
interface Fence {
  readonly seq: number;
  /** Three numbers for each range of slots: the first slot, the slot after the last, and a mask. */
  readonly ranges: number[];
}

/** What a gate needs of its store. */
interface Gated {
  readonly size: number;
  readonly claimedEnd: number;
  claimsOn(slot: number): readonly Claim[];
  refOf(slot: number): number;
  unwritableMask(slot: number): number;
}

/**
 * Decides which of a frame's values may be written to the targets of one store. A channel is open while
 * a run that is not paused claims it, and writable while it is open and not behind a fence.
 */
export class WriteGate {
  /**
   * For each slot, the known channels that the frame being written may write. A writer keeps this array
   * for the whole frame, and heeds it before every store, because a setter may shut any channel.
   */
  allowed = new Int32Array(0);
  /** Counts the changes to what is writable. */
  revision = 0;
  private writable = this.allowed;
  private open = new Int32Array(0);
  /** For each slot, its open channels beyond the known ones, each with the seq of its fence. */
  private readonly openOthers = new Map<number, Map<number, number>>();
  /** Oldest first. */
  private fences: Fence[] = [];

  /** The store may have claims already, but the engine must not have been told of them. */
  constructor(
    private readonly store: Gated,
    private readonly connection: { readonly seq: number },
  ) {
    this.reserve(store.size);
    for (let slot = 0; slot < store.claimedEnd; slot++) this.update(slot);
  }

  private reserve(slots: number): void {
    this.open = withRoom(this.open, slots);
    this.writable = withRoom(this.writable, slots);
  }

  /** Works out from a slot's claims which of its channels are open. */
  update(slot: number): void {
    const { store } = this;
    const unwritable = store.unwritableMask(slot);
    let mask = 0;
    let others: number[] | undefined;
    const claims = store.claimsOn(slot);
    for (let index = 0; index < claims.length && unwritable !== EVERY_CHANNEL; index++) {
      const { run, channels, named } = claims[index];
      if (run.keepsFramesOff(named ? undefined : store.refOf(slot))) continue;
      mask |= channels.mask;
      if (channels.others.length) others = [...(others ?? []), ...channels.others];
    }
    this.setOpen(slot, mask & ~unwritable, others);
  }

  /** Opens these channels of a slot, and no others. One that opens is fenced, since frames may be about an earlier run. */
  setOpen(slot: number, mask: number, others?: readonly number[]): void {
    if (slot >= this.open.length) this.reserve(slot + (slot >> 1) + 1);
    const before = this.openOthers.size ? this.openOthers.get(slot) : undefined;
    if (others) {
      const { seq } = this.connection;
      this.openOthers.set(slot, new Map(others.map((id) => [id, before?.get(id) ?? seq])));
    } else if (before) this.openOthers.delete(slot);
    const wasOpen = this.open[slot];
    this.open[slot] = mask;
    this.fenceKnown(slot, mask & ~wasOpen);
    if (wasOpen & ~mask) this.shut(slot, ~mask);
  }

  /** From now on, nothing computed before the message being collected is written to these channels. */
  fence(slot: number, { mask, others }: ChannelSet): void {
    this.fenceKnown(slot, mask & this.open[slot]);
    const open = others.length ? this.openOthers.get(slot) : undefined;
    for (const channel of others) if (open?.has(channel)) open.set(channel, this.connection.seq);
  }

  private fenceKnown(slot: number, mask: number): void {
    if (!mask) return;
    const { seq } = this.connection;
    const { fences } = this;
    if (!fences.length || fences[fences.length - 1].seq !== seq)
      fences.push({ seq, ranges: [slot, slot, mask] });
    const { ranges } = fences[fences.length - 1];
    const last = ranges.length - 1;
    if (ranges[last] === mask && ranges[last - 1] === slot) ranges[last - 1]++;
    else ranges.push(slot, slot + 1, mask);
    this.shut(slot, mask);
  }

  private shut(slot: number, mask: number): void {
    this.writable[slot] &= ~mask;
    // The two arrays differ during a patch, and when a setter's runs have outgrown the one in use.
    if (slot < this.allowed.length) this.allowed[slot] &= ~mask;
    this.revision++;
  }

  /** Whether a frame that has seen message `seq` may write a channel beyond the known ones. */
  admitsOther(slot: number, channel: number, seq: number): boolean {
    return (this.openOthers.get(slot)?.get(channel) ?? Infinity) <= seq;
  }

  /** Prepares `allowed` for a frame that has seen message `seq`, and takes down the fences that it has passed. */
  beginFrame(seq: number): void {
    if (this.allowed !== this.writable) this.revision++;
    this.allowed = this.writable;
    if (!this.fences.length || this.fences[0].seq > seq) return;
    this.allowPast(seq);
    this.fences = this.fences.filter((fence) => fence.seq > seq);
  }

  /** Prepares `allowed` for a patch, which is ahead of the frames. It writes only fenced channels, and the fences stay. */
  beginPatch(seq: number): void {
    this.allowed = new Int32Array(this.writable.length);
    this.allowPast(seq);
  }

  /** Adds to `allowed` the open channels whose every fence message `seq` has passed. */
  private allowPast(seq: number): void {
    const { allowed, open } = this;
    this.revision++;
    for (const { seq: needed, ranges } of this.fences) {
      for (let at = 0; at < ranges.length; at += 3) {
        const mask = ranges[at + 2];
        for (let slot = ranges[at]; slot < ranges[at + 1]; slot++) {
          if (needed > seq) allowed[slot] &= ~mask;
          else allowed[slot] |= mask & open[slot];
        }
      }
    }
  }
}
