import type { Translator } from '../../src/actions/action.js';
import {
  FIRST_OTHER,
  SCALE_Z,
  channelName,
  clampOutput,
  defaultOf,
  lowestChannel,
} from '../../src/channels.js';
import { isNumber, refuse, refuseLimit } from '../../src/check.js';
import { withRoom } from '../../src/grow.js';
import { LIMITS } from '../../src/limits.js';
import { LOAD, INIT_NODE, REDUCED, SET, ADAPTED } from '../../src/protocol/commands.js';
import type { Frame } from '../../src/protocol/frame.js';
import { elementAdapter } from '../dom/adapter.js';
import type { FrameReader } from '../frames/frame-reader.js';
import { TargetWriter, changedOf, type Targets } from '../frames/write-targets.js';
import type { Outbox } from '../link/outbox.js';
import { channelsOf, type Footprint } from '../runs/survey.js';
import type { RuntimeOptions } from '../types.js';
import type { Adapter, Changed, FrameValues } from './adapter.js';
import { objectAdapter } from './object-adapter.js';
import { Slots, numberFitter, type Claim } from './slots.js';

// Kinds: an index into `adapters`.
const PLAIN = 0;
export const ELEMENT = 1;

// Marks.
const LACKS_SCALE_Z = 1;
const GONE = 2;

/** Stage 0: every target that is an object of its own. A target has a slot only while a run claims it. */
export class ObjectSlots extends Slots implements Targets {
  readonly objects: (object | undefined)[] = [];
  private readonly slotOf = new Map<object, number>();
  kinds = new Uint8Array(0);
  /** Until it has, runs need not be looked at for the compositor. */
  hadElements = false;
  /** Targets found destroyed, or whose write threw, since this was last emptied. */
  readonly lost: { target: object; errors: unknown[] }[] = [];
  private preference: MediaQueryList | undefined;
  private marks = new Uint8Array(0);
  private readonly free: number[] = [];
  readonly adapters: readonly Adapter[];
  private readonly writer = new TargetWriter(this);
  /** The slots that are followed or looked at, with the values that the engine was last given. */
  readonly watched = new Map<number, number[]>();

  constructor(
    reader: FrameReader,
    outbox: Outbox,
    private readonly options: RuntimeOptions,
  ) {
    super(0, reader, outbox);
    this.adapters = [objectAdapter, elementAdapter, ...(options.adapters ?? [])];
  }

  get size(): number {
    return this.slotOf.size;
  }

  targetAt(slot: number): object {
    return this.objects[slot] as object;
  }

  kindOf(target: object): number {
    const { adapters } = this;
    for (let kind = ELEMENT + 1; kind < adapters.length; kind++)
      if (adapters[kind].matches(target)) return kind;
    return elementAdapter.matches(target) ? ELEMENT : PLAIN;
  }

  adapterOf(target: object): Adapter {
    return this.adapters[this.kindOf(target)];
  }

  find(target: object): number | undefined {
    return this.slotOf.get(target);
  }

  read(where: string, target: object, channel: number, adapter = this.adapterOf(target)): number {
    const name = channelName(channel);
    const given = adapter.destroyed?.(target)
      ? (defaultOf(channel) ?? 0)
      : adapter.read(target, name);
    const value = given === undefined ? defaultOf(channel) : given;
    if (isNumber(value)) return value;
    return refuse(
      where,
      name,
      'a finite number on the target',
      value,
      'Give the target a start value.',
    );
  }

  check(where: string, target: object, { mask, watches, others }: Footprint): void {
    const adapter = this.adapterOf(target);
    for (let left = mask | watches; left; left &= left - 1)
      this.read(where, target, lowestChannel(left), adapter);
    for (const channel of others) this.read(where, target, channel, adapter);
  }

  checkRoom(where: string, count: number): void {
    if (this.slotOf.size + count > LIMITS.nodes) refuseLimit(where, 'nodes');
  }

  hasScaleZ(target: object): boolean {
    const adapter = this.adapterOf(target);
    return !adapter.destroyed?.(target) && adapter.read(target, 'scaleZ') !== undefined;
  }

  translatorOf(where: string, target: object): Translator {
    const adapter = this.adapterOf(target);
    if (adapter !== elementAdapter) {
      const has = (channel: string): boolean =>
        !adapter.destroyed?.(target) && adapter.read(target, channel) !== undefined;
      return numberFitter(where, !has('z'), () => adapter !== objectAdapter && has('r'));
    }
    return {
      flat: true,
      translate: (key, value, role) =>
        elementAdapter.translate(target as Element, key, value, role),
    };
  }

  acquire(target: object): number {
    let slot = this.slotOf.get(target);
    if (slot !== undefined) return slot;
    const kind = this.kindOf(target);
    slot = this.occupy(target, kind);
    this.hadElements ||= kind === ELEMENT;
    if (kind) this.isGone(slot);
    this.outbox.commands.push(
      INIT_NODE,
      slot,
      (kind && ADAPTED) | (kind === ELEMENT && this.reducesMotion() ? REDUCED : 0),
    );
    return slot;
  }

  /** Gives a slot to a target that has none. The caller tells the engine. */
  occupy(target: object, kind: number): number {
    const slot = this.free.pop() ?? this.objects.length;
    if (slot >= this.kinds.length) {
      this.kinds = withRoom(this.kinds, slot + (slot >> 1) + 1);
      this.marks = withRoom(this.marks, this.kinds.length);
      this.reserve(this.kinds.length);
    }
    this.kinds[slot] = kind;
    this.marks[slot] = 0;
    this.objects[slot] = target;
    this.claims[slot] = undefined;
    this.outbox.slots = this.objects.length;
    this.slotOf.set(target, slot);
    return slot;
  }

  /** `claim` for a slot that was just occupied, whose values the caller sends. */
  claimFirst(slot: number, claim: Claim, mask: number): void {
    this.claims[slot] = claim;
    this.fenceKnown(slot, (this.open[slot] = mask));
  }

  private reducesMotion(): boolean {
    const { reducedMotion = 'user' } = this.options;
    if (reducedMotion !== 'user') return reducedMotion === 'always';
    this.preference ??= globalThis.matchMedia?.('(prefers-reduced-motion: reduce)');
    return !!this.preference?.matches;
  }

  protected override load(slot: number, { mask, watches, others }: Footprint): void {
    const out = this.outbox.commands;
    let known = mask | watches;
    if (this.claims[slot])
      for (const { footprint } of this.claimsOn(slot)) known &= ~footprint.mask;
    if (known) out.push(LOAD, slot, known);
    for (; known; known &= known - 1) out.push(this.startOf(slot, lowestChannel(known)));
    for (let index = 0; index < others.length; index++) {
      if (!this.isClaimed(slot, others[index]))
        out.push(SET, slot, others[index], this.startOf(slot, others[index]));
    }
    if (watches) this.watched.set(slot, []);
  }

  private startOf(slot: number, channel: number): number {
    if (this.marks[slot] & GONE) return 0;
    const value = this.adapters[this.kinds[slot]].read(this.targetAt(slot), channelName(channel));
    if (channel === SCALE_Z && value === undefined) this.marks[slot] |= LACKS_SCALE_Z;
    return value ?? defaultOf(channel) ?? 0;
  }

  /** Tells the engine where user code has moved the targets that are followed or looked at. */
  poll(): void {
    for (const [slot, sent] of this.watched) {
      let mask = 0;
      for (const { footprint } of this.claimsOn(slot)) mask |= footprint.watches;
      if (!mask) this.watched.delete(slot);
      try {
        for (const channel of this.isGone(slot) ? [] : channelsOf({ mask, others: [] })) {
          const value = this.isClaimed(slot, channel)
            ? NaN
            : this.read('follow', this.targetAt(slot), channel);
          if (value === value && value !== sent[channel])
            this.outbox.commands.push(LOAD, slot, 1 << channel, value);
          sent[channel] = value;
        }
      } catch (error) {
        this.failed(slot, error);
      }
    }
  }

  protected override vacate(slot: number): void {
    const target = this.targetAt(slot);
    if (this.kinds[slot] === ELEMENT) elementAdapter.release(target as Element);
    this.slotOf.delete(target);
    this.watched.delete(slot);
    this.objects[slot] = undefined;
    this.free.push(slot);
  }

  protected override barred(slot: number): number {
    return this.marks[slot] & GONE ? -1 : this.marks[slot] && 1 << SCALE_Z;
  }

  /** Whether the slot's target is destroyed. The first time it is, it joins `lost`. */
  isGone(slot: number): boolean {
    if (
      !(this.marks[slot] & GONE) &&
      this.adapters[this.kinds[slot]].destroyed?.(this.targetAt(slot))
    )
      this.failed(slot);
    return !!(this.marks[slot] & GONE);
  }

  failed(slot: number, ...errors: unknown[]): void {
    const target = this.objects[slot];
    if (!target) return;
    this.marks[slot] |= GONE;
    this.review(slot);
    this.lost.push({ target, errors });
  }

  writeAdapted(slot: number, values: FrameValues, changed: Changed): void {
    const adapter = this.adapters[this.kinds[slot]];
    const target = this.objects[slot] as object;
    if (adapter.destroyed?.(target)) this.failed(slot);
    else adapter.write(target, values, changed);
  }

  protected write(frame: Frame, rest: number): boolean {
    this.writer.rest = rest;
    const wrote = this.writer.writeFrame(frame);
    elementAdapter.flush();
    return wrote;
  }

  writeNow(target: object, values: ReadonlyMap<number, number>): void {
    const adapter = this.adapterOf(target);
    if (adapter.destroyed?.(target)) return;
    const named: Record<string, number> = {};
    const others: string[] = [];
    let mask = 0;
    for (const [channel, value] of values) {
      named[channelName(channel)] = clampOutput(channel, value);
      if (channel < FIRST_OTHER) mask |= 1 << channel;
      else others.push(channelName(channel));
    }
    adapter.write(target, named as FrameValues, changedOf(mask, others));
    elementAdapter.flush();
    this.wrote = true;
  }
}
