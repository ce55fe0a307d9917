import { withRoom } from '../../../src/grow.js';
import { EVERY_CHANNEL, addChannel, channelSetOf, writes, type ChannelSet } from './channel-set.js';
import type { ClaimPile } from './claim-pile.js';
import type { Claim } from './claim.js';

/** Channels that a frame may not write unless the engine had applied message `seq` when it made the frame. */
interface Fence {
  readonly seq: number;
  /** Three numbers for each range of slots: the first slot, the slot after the last, and a mask. */
  readonly ranges: number[];
  /** A slot and a channel for each channel beyond the known ones. */
  readonly others: number[];
  /** Those of the channels that are the crowd's, which a slot takes with it when it leaves the crowd. */
  readonly ofCrowd: ChannelSet;
}

/** What a gate needs of its store. */
interface Gated {
  readonly size: number;
  readonly slots: readonly number[];
  readonly crowd: number;
  claimsOn(slot: number): readonly Claim[];
  pileOn(slot: number): ClaimPile<Claim> | undefined;
  refOf(slot: number): number;
  unwritableMask(slot: number): number;
}

/** Fences are first looked through for needless ones when there are this many. */
const FEW_FENCES = 32;

/** The last of some fences, which is added first if it is not that of message `seq`. */
function fenceOf(fences: Fence[], seq: number): Fence {
  if (!fences.length || fences[fences.length - 1].seq !== seq)
    fences.push({ seq, ranges: [], others: [], ofCrowd: channelSetOf([]) });
  return fences[fences.length - 1];
}

function addToRanges({ ranges }: Fence, slot: number, mask: number): void {
  const last = ranges.length - 1;
  if (last > 0 && ranges[last] === mask && ranges[last - 1] === slot) ranges[last - 1]++;
  else ranges.push(slot, slot + 1, mask);
}

/** Adds a fence's channels to `masks` as far as they are `open`, or with no `open` takes them away. */
function mark(masks: Uint16Array, { ranges }: Fence, open?: Uint16Array): void {
  for (let at = 0; at < ranges.length; at += 3) {
    const mask = ranges[at + 2];
    for (let slot = ranges[at]; slot < ranges[at + 1]; slot++) {
      if (open) masks[slot] |= mask & open[slot];
      else masks[slot] &= ~mask;
    }
  }
}

/**
 * Decides which of a frame's values may be written to the targets of one store. A channel is open while
 * a run that is not paused claims it, and writable while it is open and not behind a fence. Behind a
 * fence, it takes its values from the patches of the latest message that fenced it.
 */
export class WriteGate {
  /**
   * For each slot, the known channels that the frame being written may write. A writer keeps this array
   * for the whole frame, and heeds it before every store, because a setter may shut any channel.
   */
  allowed = new Uint16Array(0);
  /** Counts the changes to what is writable. */
  revision = 0;
  /** What a writer has worked out from `allowed`, by a key of its own. It is emptied at each revision. */
  readonly notes = new Map<number, unknown>();
  private writable = this.allowed;
  /** Stands in for `writable` where only a few channels are to be written. It is all 0 between uses. */
  private few = new Uint16Array(0);
  private open = new Uint16Array(0);
  /** For each slot, its open channels beyond the known ones, each with the seq of its fence. */
  private readonly openOthers = new Map<number, Map<number, number>>();
  /** Oldest first. */
  private fences: Fence[] = [];
  /** The fences that go up only when their message's patches have come. Oldest first. */
  private readonly waiting: Fence[] = [];
  private pruneAt = FEW_FENCES;
  private isPatch = false;
  private skipped: ReadonlySet<number> | undefined;
  private only: ReadonlyMap<number, ChannelSet> | undefined;

  /** The store may have claims already, but the engine must not have been told of them. */
  constructor(
    private readonly store: Gated,
    private readonly connection: { readonly seq: number },
  ) {
    this.reserve(store.size + 1);
    for (const slot of store.slots) this.update(slot);
  }

  private reserve(slots: number): void {
    this.open = withRoom(this.open, slots);
    this.writable = withRoom(this.writable, slots);
  }

  private isOpen(slot: number, { run, named }: Claim): boolean {
    return !run.keepsFramesOff(named ? undefined : this.store.refOf(slot));
  }

  /** Works out from a slot's claims which of its channels are open. Of many claims, it asks only one that has `changed`. */
  update(slot: number, changed?: Claim): void {
    const { store } = this;
    const unwritable = store.unwritableMask(slot);
    const pile = store.pileOn(slot);
    if (unwritable === EVERY_CHANNEL) return this.setOpen(slot, 0);
    if (pile && changed) {
      pile.noteChange(changed, this.isOpen(slot, changed));
      for (const id of changed.channels.others) this.setOtherOpen(slot, id, pile.isOpen(id));
      return this.setKnownOpen(slot, pile.openMask & ~unwritable);
    }
    let mask = 0;
    let others: number[] | undefined;
    const claims = store.claimsOn(slot);
    for (let index = 0; index < claims.length; index++) {
      const { channels } = claims[index];
      const isOpen = this.isOpen(slot, claims[index]);
      pile?.noteChange(claims[index], isOpen);
      if (!isOpen) continue;
      mask |= channels.mask;
      for (const id of channels.others) (others ??= []).push(id);
    }
    this.setOpen(slot, mask & ~unwritable, others);
  }

  private setOtherOpen(slot: number, channel: number, isOpen: boolean): void {
    const open = this.openOthers.get(slot) ?? new Map<number, number>();
    this.openOthers.set(slot, open);
    if (!isOpen) open.delete(channel);
    else if (!open.has(channel)) {
      open.set(channel, 0);
      this.fenceOther(slot, channel);
    }
  }

  /** Opens these channels of a slot, and no others. One that opens is fenced, since frames may be about an earlier run. */
  setOpen(slot: number, mask: number, others?: readonly number[]): void {
    if (slot >= this.open.length) this.reserve(slot + (slot >> 1) + 1);
    const before = this.openOthers.size ? this.openOthers.get(slot) : undefined;
    if (others) {
      this.openOthers.set(slot, new Map(others.map((id) => [id, before?.get(id) ?? 0])));
      for (const channel of others) if (!before?.has(channel)) this.fenceOther(slot, channel);
    } else if (before) this.openOthers.delete(slot);
    this.setKnownOpen(slot, mask);
  }

  private setKnownOpen(slot: number, mask: number): void {
    const wasOpen = this.open[slot];
    this.open[slot] = mask;
    this.fenceKnown(slot, mask & ~wasOpen);
    if (wasOpen & ~mask) this.shut(slot, ~mask);
  }

  /** From now on, nothing computed before the message being collected is written to these channels. */
  fence(slot: number, { mask, others }: ChannelSet): void {
    this.fenceKnown(slot, mask & this.open[slot]);
    for (const channel of others) this.fenceOther(slot, channel);
  }

  /** As `fence`, but frames go on being written until the patches of the message being collected have come. */
  fenceWhenAnswered(slot: number, { mask, others }: ChannelSet): void {
    const fence = fenceOf(this.waiting, this.connection.seq);
    this.addKnown(fence, slot, mask);
    for (const channel of others) this.addOther(fence, slot, channel);
  }

  private addKnown(fence: Fence, slot: number, mask: number): void {
    addToRanges(fence, slot, mask);
    if (slot === this.store.crowd) fence.ofCrowd.mask |= mask;
  }

  private addOther(fence: Fence, slot: number, channel: number): void {
    fence.others.push(slot, channel);
    if (slot === this.store.crowd) addChannel(fence.ofCrowd, channel);
  }

  /** A node has been given a slot of its own, which starts out just as the crowd's is. */
  leaveCrowd(slot: number): void {
    const { crowd } = this.store;
    for (const masks of [this.open, this.writable, this.allowed]) masks[slot] = masks[crowd];
    const others = this.openOthers.get(crowd);
    if (others) this.openOthers.set(slot, new Map(others));
    for (const fence of [...this.fences, ...this.waiting]) {
      if (fence.ofCrowd.mask) addToRanges(fence, slot, fence.ofCrowd.mask);
      for (const channel of fence.ofCrowd.others) fence.others.push(slot, channel);
    }
  }

  private fenceKnown(slot: number, mask: number): void {
    if (!mask) return;
    this.addKnown(fenceOf(this.fences, this.connection.seq), slot, mask);
    this.shut(slot, mask);
  }

  private fenceOther(slot: number, channel: number): void {
    const { seq } = this.connection;
    const open = this.openOthers.get(slot);
    if (!open?.has(channel)) return;
    open.set(channel, seq);
    this.addOther(fenceOf(this.fences, seq), slot, channel);
  }

  private revise(): void {
    this.revision++;
    if (this.notes.size) this.notes.clear();
  }

  private shut(slot: number, mask: number): void {
    this.writable[slot] &= ~mask;
    // The two arrays differ during a patch, and when a setter's runs have outgrown the one in use.
    if (slot < this.allowed.length) this.allowed[slot] &= ~mask;
    this.revise();
  }

  /** The patches of message `seq` have come. */
  noteAnswer(seq: number): void {
    const { waiting, fences } = this;
    while (waiting.length && waiting[0].seq < seq) waiting.shift();
    if (waiting[0]?.seq === seq) {
      const [fence] = waiting.splice(0, 1);
      const later = fences.findIndex((other) => other.seq > seq);
      fences.splice(later < 0 ? fences.length : later, 0, fence);
      mark(this.writable, fence);
      this.revise();
      for (let at = 0; at < fence.others.length; at += 2) {
        const open = this.openOthers.get(fence.others[at]);
        if ((open?.get(fence.others[at + 1]) ?? seq) < seq) open?.set(fence.others[at + 1], seq);
      }
    }
    if (fences.length > this.pruneAt) this.prune();
  }

  /** Drops the fences that later ones cover. Frames take fences down, and there may be none for a long time. */
  private prune(): void {
    const covered = new Uint16Array(this.open.length);
    const isNeeded = ({ seq, ranges, others }: Fence): boolean => {
      for (let at = 0; at < ranges.length; at += 3)
        for (let slot = ranges[at]; slot < ranges[at + 1]; slot++)
          if (ranges[at + 2] & this.open[slot] & ~covered[slot]) return true;
      return others.some(
        (slot, at) => !(at % 2) && this.openOthers.get(slot)?.get(others[at + 1]) === seq,
      );
    };
    const kept: Fence[] = [];
    for (const fence of this.fences.reverse()) {
      if (isNeeded(fence)) kept.push(fence);
      mark(covered, fence, this.open);
    }
    this.fences = kept.reverse();
    this.pruneAt = 2 * kept.length + FEW_FENCES;
  }

  /** Whether a fence of message `seq` is still up, so that its patches may have something to write. */
  hasFence(seq: number): boolean {
    return this.fences.some((fence) => fence.seq === seq);
  }

  /** Whether the frame being written, which has seen message `seq`, may write a channel beyond the known ones. */
  admitsOther(slot: number, channel: number, seq: number): boolean {
    const needed = this.openOthers.get(slot)?.get(channel) ?? Infinity;
    const only = this.only?.get(slot);
    if (this.only && !(only && writes(only, channel))) return false;
    return this.isPatch ? needed === seq && !this.skipped?.has(slot) : needed <= seq;
  }

  /** Prepares `allowed` for a frame that has seen message `seq`, and takes down the fences that it has passed. */
  beginFrame(seq: number): void {
    const { waiting, writable } = this;
    if (this.allowed !== writable) this.revise();
    this.allowed = writable;
    this.isPatch = false;
    while (waiting.length && waiting[0].seq <= seq) waiting.shift();
    if (!this.fences.length || this.fences[0].seq > seq) return;
    this.revise();
    for (const fence of this.fences) mark(writable, fence, fence.seq > seq ? undefined : this.open);
    this.fences = this.fences.filter((fence) => fence.seq > seq);
  }

  /** Calls `write` with `allowed` prepared for a patch of message `seq`, which is ahead of the frames. It leaves out the `skipped` slots. */
  admitPatch(seq: number, write: () => void, skipped?: ReadonlySet<number>): void {
    const few = (this.allowed = this.few = withRoom(this.few, this.open.length));
    const own = this.fences.filter((fence) => fence.seq === seq);
    for (const fence of own) mark(few, fence, this.open);
    for (const fence of this.fences) if (fence.seq > seq) mark(few, fence);
    for (const slot of skipped ?? []) few[slot] = 0;
    this.isPatch = true;
    this.skipped = skipped;
    this.revise();
    write();
    this.skipped = undefined;
    for (const fence of own) mark(few, fence);
  }

  /** Calls `write` with what is allowed narrowed to some channels of some slots. */
  admitOnly(only: ReadonlyMap<number, ChannelSet>, write: () => void): void {
    const { allowed } = this;
    this.allowed = new Uint16Array(allowed.length);
    for (const [slot, { mask }] of only) this.allowed[slot] = allowed[slot] & mask;
    this.only = only;
    this.revise();
    write();
    this.only = undefined;
    this.allowed = allowed;
    this.revise();
  }
}
