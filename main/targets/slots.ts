import type { Translator } from '../../src/actions/action.js';
import { BLINKING, FIRST_OTHER } from '../../src/channels.js';
import { refuse } from '../../src/check.js';
import { withRoom } from '../../src/grow.js';
import { ALL_TARGETS, STAGE_SIZE } from '../../src/protocol/commands.js';
import { SEQ, type Frame } from '../../src/protocol/frame.js';
import type { FrameReader, Screen } from '../frames/frame-reader.js';
import type { Gate } from '../frames/write-rows.js';
import type { Outbox } from '../link/outbox.js';
import type { Run } from '../runs/run.js';
import type { Footprint } from '../runs/survey.js';

/** A run's hold on a target. All its targets that have the same action share one. */
export interface Claim {
  readonly run: Run;
  readonly footprint: Footprint;
  /** The engine's id for the action, or -1 where the target is only reached by `targeted` or watched. */
  readonly program: number;
}

/** Channels that frames may not write until they have seen commands `seq`. */
interface Fence {
  readonly seq: number;
  /** Ranges of slots: the first, the one after the last, a mask, and so on. */
  readonly entries: number[];
}

const UNCLAIMED: readonly Claim[] = [];

/**
 * The page's view of one stage: who holds which channels, and so which of a frame's values may be
 * written. A channel is open while a run that is not paused claims it, and writable while it is open
 * and not behind a fence.
 */
export abstract class Slots implements Gate, Screen {
  writable = new Int32Array(0);
  /** Whether anything was written since this was last cleared. */
  wrote = false;
  /** The slots that the frame on screen shows in a blink, with their channel's whole value. */
  readonly blinking = new Map<number, number>();
  protected readonly claims: (Claim | Claim[] | undefined)[] = [];
  protected open = new Int32Array(0);
  /** The open channels beyond the known ones, each with the seq of its fence. */
  private readonly openOthers = new Map<number, Map<number, number>>();
  private fences: Fence[] = [];
  /** Whether `writable` may have changed since this was last cleared. */
  protected regated = false;

  constructor(
    readonly stage: number,
    readonly reader: FrameReader,
    protected readonly outbox: Outbox,
  ) {}

  /** How many nodes it has. */
  abstract readonly size: number;
  abstract targetAt(slot: number): object;
  /** Throws if a run with this footprint could not start on the target. */
  abstract check(where: string, target: object, footprint: Footprint): void;
  /** The value that a target shows. Throws if it has no number there. */
  abstract read(where: string, target: object, channel: number): number;
  /** A uniform scale includes scaleZ only where the target has it. */
  abstract hasScaleZ(target: object): boolean;
  abstract translatorOf(where: string, target: object): Translator;
  /** Writes values at once, by channel id. */
  abstract writeNow(target: object, values: ReadonlyMap<number, number>): void;
  /** The target's slot, if it has one. */
  abstract find(target: object): number | undefined;
  /** The target's slot. A new one must be claimed at once. */
  abstract acquire(target: object): number;
  protected abstract write(frame: Frame, rest: number): boolean;

  /** Called before a claim is added, to tell the engine the values that the claim needs. */
  protected load(_slot: number, _footprint: Footprint): void {}
  /** Called when the last claim has gone. */
  protected vacate(_slot: number): void {}

  /** The known channels that must never be written to a slot's target. All, as -1, shuts the others too. */
  protected barred(_slot: number): number {
    return 0;
  }

  refOf(slot: number): number {
    return this.stage * STAGE_SIZE + slot;
  }

  protected reserve(count: number): void {
    this.open = withRoom(this.open, count);
    this.writable = withRoom(this.writable, count);
  }

  /** A target with no slot has none. */
  claimsOn(slot: number | undefined): readonly Claim[] {
    const claims = slot === undefined ? slot : this.claims[slot];
    return Array.isArray(claims) ? claims : claims ? [claims] : UNCLAIMED;
  }

  /** Whether any run, even a paused one, writes a channel. */
  isClaimed(slot: number, channel: number): boolean {
    return this.claimsOn(slot).some(({ footprint }) => writes(footprint, channel));
  }

  claim(slot: number, claim: Claim): void {
    this.load(slot, claim.footprint);
    // Lists are replaced rather than changed, so one can be walked while runs end.
    this.claims[slot] = this.claims[slot] ? [...this.claimsOn(slot), claim] : claim;
    this.review(slot);
  }

  unclaim(slot: number, claim: Claim): void {
    if (!this.claims[slot]) return;
    const left = this.claimsOn(slot).filter((other) => other !== claim);
    this.claims[slot] = left.length > 1 ? left : left[0];
    this.review(slot);
    if (left.length) return;
    this.blinking.delete(slot);
    this.vacate(slot);
  }

  /** Works out again which channels are open. One that opens is fenced, since frames may be about an earlier life. */
  review(slot: number): void {
    const barred = this.barred(slot);
    const before = this.openOthers.size ? this.openOthers.get(slot) : undefined;
    let others: Map<number, number> | undefined;
    let open = 0;
    for (const { run, footprint, program } of barred < 0 ? UNCLAIMED : this.claimsOn(slot)) {
      if (run.isFrozen(program < 0 ? ALL_TARGETS : this.refOf(slot))) continue;
      open |= footprint.mask & ~barred;
      for (const channel of footprint.others)
        (others ??= new Map()).set(channel, before?.get(channel) ?? this.outbox.seq);
    }
    if (others) this.openOthers.set(slot, others);
    else if (before) this.openOthers.delete(slot);
    this.fenceKnown(slot, open & ~this.open[slot]);
    this.open[slot] = open;
    this.writable[slot] &= open;
    this.regated = true;
  }

  /** From now on, nothing computed before the commands being collected is written to these channels. */
  fence(slot: number, { mask, others }: Footprint): void {
    this.fenceKnown(slot, mask & this.open[slot]);
    const open = others.length ? this.openOthers.get(slot) : undefined;
    for (const channel of others) if (open?.has(channel)) open.set(channel, this.outbox.seq);
  }

  protected fenceKnown(slot: number, mask: number): void {
    if (!mask) return;
    const { seq } = this.outbox;
    const { fences } = this;
    if (!fences.length || fences[fences.length - 1].seq !== seq)
      fences.push({ seq, entries: [slot, slot, mask] });
    const { entries } = fences[fences.length - 1];
    const last = entries.length - 1;
    if (entries[last] === mask && entries[last - 1] === slot) entries[last - 1]++;
    else entries.push(slot, slot + 1, mask);
    this.writable[slot] &= ~mask;
    this.regated = true;
  }

  /** Lets into `writable` the channels whose every fence commands `seq` have passed. */
  private lift(seq: number, writable: Int32Array): void {
    this.regated = true;
    for (const { seq: needed, entries } of this.fences) {
      for (let at = 0; at < entries.length; at += 3) {
        const mask = entries[at + 2];
        for (let slot = entries[at]; slot < entries[at + 1]; slot++) {
          if (needed > seq) writable[slot] &= ~mask;
          else writable[slot] |= mask & this.open[slot];
        }
      }
    }
  }

  admits(slot: number, channel: number, seq: number): boolean {
    return (this.openOthers.get(slot)?.get(channel) ?? Infinity) <= seq;
  }

  noteVisible(slot: number, value: number): void {
    if (value >= BLINKING) this.blinking.set(slot, value);
    else this.blinking.delete(slot);
  }

  showFrame(frame: Frame, { rest }: FrameReader): void {
    if (this.fences.length && this.fences[0].seq <= frame.f64[SEQ]) {
      const seq = frame.f64[SEQ];
      this.lift(seq, this.writable);
      this.fences = this.fences.filter((fence) => fence.seq > seq);
    }
    this.wrote = this.write(frame, rest) || this.wrote;
  }

  /** Shows values from ahead of the frames, on the channels that are waiting for them. The fences stay. */
  patch(frame: Frame): void {
    const { writable } = this;
    const waiting = (this.writable = new Int32Array(writable.length));
    this.lift(frame.f64[SEQ], waiting);
    this.wrote = this.write(frame, 0) || this.wrote;
    // A setter may have started runs meanwhile, and so replaced the column.
    this.writable = withRoom(writable, this.open.length);
    this.regated = true;
  }
}

export function writes({ mask, others }: Footprint, channel: number): boolean {
  return channel < FIRST_OTHER ? !!(mask & (1 << channel)) : others.includes(channel);
}

/** The translator of a target that takes only numbers. On a coloured one, `tint` is r, g and b in one integer. */
export function numberFitter(where: string, flat: boolean, isColoured?: () => boolean): Translator {
  return {
    flat,
    translate(key, value, role) {
      if (typeof value !== 'number')
        refuse(where, key, 'a number', value, 'Only elements take text.');
      if (key !== 'tint' || role === 'change' || !isColoured?.()) return { [key]: value };
      return { r: (value >> 16) & 255, g: (value >> 8) & 255, b: value & 255 };
    },
  };
}

export function overlap(a: Footprint, b: Footprint): boolean {
  return !!(a.mask & b.mask) || a.others.some((channel) => b.others.includes(channel));
}
