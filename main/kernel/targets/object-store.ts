import type { Given, Translator } from '../../../src/actions/action.js';
import {
  COLOUR_MASK,
  FIRST_OTHER,
  SCALE_Z,
  channelName,
  clampOutput,
  defaultOf,
  lowestChannel,
} from '../../../src/channels.js';
import { isNumber, refuse } from '../../../src/check.js';
import { withRoom } from '../../../src/grow.js';
import { ADAPTED, ELEMENT } from '../../../src/protocol/commands.js';
import type { Connection } from '../connection/connection.js';
import type { Adapter, BuiltInAdapter, FrameValues, StyledAdapter } from './adapter.js';
import { changedOf } from './changed.js';
import { EVERY_CHANNEL, type ChannelSet } from './channel-set.js';
import type { Claim } from './claim.js';
import { numberTranslator } from './number-translator.js';
import { plainAdapter } from './plain-adapter.js';
import { TargetStore, type ChannelValues, type StartValues } from './store.js';

// A target's kind is its adapter's index in `adapters`. The user's adapters follow these two.
export const PLAIN = 0;
export const STYLED = 1;

// A slot's marks.
const LACKS_SCALE_Z = 1;
const LOST = 2;
const LACKS_COLOUR = 4;

/** The values that `load` is sending. No user code runs while this is in use. */
const loaded = /* @__PURE__ */ new Float64Array(FIRST_OTHER);

/** A target whose runs must stop. If it has only refused a value, those that write no such channel go on. */
interface Loss {
  readonly target: object;
  readonly errors: unknown[];
  readonly isRefused?: (channel: string) => boolean;
}

/** Stage 0: every target that is an object of its own. A target has a slot only while a run claims it. */
export class ObjectStore<C extends Claim> extends TargetStore<C> {
  readonly whole = undefined;
  readonly adapters: readonly BuiltInAdapter[];
  // These two are by slot.
  readonly targets: (object | undefined)[] = [];
  kinds = new Uint8Array(0);
  /** How many slots have a target of the STYLED kind. */
  styledCount = 0;
  /** The targets that were found destroyed, or that threw, and whose runs have not been stopped yet. */
  readonly lost: Loss[] = [];
  /** The slots that are followed or looked at, each with the values that the engine was last given. */
  readonly watched = new Map<number, number[]>();
  private readonly slotOf = new Map<object, number>();
  private readonly freeSlots: number[] = [];
  private isGathering = false;
  private marks = new Uint8Array(0);

  constructor(
    connection: Connection,
    readonly styled: StyledAdapter,
    userAdapters: readonly Adapter[],
  ) {
    super(0, connection);
    this.adapters = [plainAdapter(styled), styled, ...userAdapters];
  }

  get size(): number {
    return this.slotOf.size;
  }

  find(target: object): number | undefined {
    return this.slotOf.get(target);
  }

  targetAt(slot: number): object {
    return this.targets[slot] as object;
  }

  knownTargetAt(slot: number): object | undefined {
    return this.targets[slot];
  }

  kindOf(target: object): number {
    const { adapters } = this;
    for (let kind = STYLED + 1; kind < adapters.length; kind++)
      if (adapters[kind].matches(target)) return kind;
    return this.styled.matches(target) ? STYLED : PLAIN;
  }

  adapterOf(target: object): BuiltInAdapter {
    return this.adapters[this.kindOf(target)];
  }

  read(where: string, target: object, channel: number): number {
    const adapter = this.adapterOf(target);
    if (isGone(adapter, target)) return defaultOf(channel) ?? 0;
    return checkValue(where, channel, adapter.read(target, channelName(channel)));
  }

  private has(target: object, name: string): boolean {
    const adapter = this.adapterOf(target);
    return !isGone(adapter, target) && adapter.read(target, name) !== undefined;
  }

  hasScaleZ(target: object): boolean {
    return this.has(target, 'scaleZ');
  }

  /** Whether some channels of a target have a colour among them, and not just a radius `r` or a gravity `g`. */
  private isColour(target: object, { mask, tints }: Pick<ChannelSet, 'mask' | 'tints'>): boolean {
    return (
      !!tints ||
      (mask & COLOUR_MASK) === COLOUR_MASK ||
      ['r', 'g', 'b'].every((name) => this.has(target, name))
    );
  }

  hasColour(slot: number): boolean {
    return !(this.marks[slot] & LACKS_COLOUR);
  }

  /** Whether any of these channels of a target is held as text, or in units of its own. */
  holdsText(target: object, { others, tints }: ChannelSet): boolean {
    const kind = this.kindOf(target);
    if (kind !== PLAIN)
      return kind === STYLED || !!(tints && this.adapters[kind].tintChannelsOf?.(target));
    return others.some((channel) => this.styled.takesText(target, channelName(channel), []));
  }

  translatorFor(where: string, target: object, row: number): Translator {
    const { styled } = this;
    const kind = this.kindOf(target);
    if (kind === STYLED) return styled.translatorFor(target, row);
    const tintChannels = this.adapters[kind].tintChannelsOf?.(target);
    const has = (name: string): boolean => this.has(target, name);
    const numbers = numberTranslator(where, has, kind !== PLAIN, tintChannels);
    if (kind !== PLAIN) return numbers;
    const pick = (key: string, ...values: Given[]): Translator =>
      styled.takesText(target, key, values) ? styled.translatorFor(target, row) : numbers;
    return {
      flat: numbers.flat,
      has,
      translate: (key, value, role) => pick(key, value).translate(key, value, role),
      translateEnds: (...given) => pick(...given).translateEnds(...given),
    };
  }

  /** It puts in `out` the target's kind, its marks, the values of the known channels, then those of the others. */
  readStart(where: string, target: object, channels: ChannelSet, out: StartValues): void {
    const { mask, reads, others } = channels;
    const kind = this.kindOf(target);
    const adapter = this.adapters[kind];
    const { numbers } = out;
    const lost = isGone(adapter, target);
    const marksAt = numbers.length + 1;
    const lacksColour = mask & COLOUR_MASK && !this.isColour(target, channels);
    numbers.push(kind, lost ? LOST : lacksColour ? LACKS_COLOUR : 0);
    // One loop takes the known channels and then the others. Every target of a list comes through here.
    for (let left = mask | reads, other = 0; left || other < others.length; left &= left - 1) {
      const channel = left ? lowestChannel(left) : others[other++];
      const given = lost ? 0 : adapter.read(target, channelName(channel));
      if (channel === SCALE_Z && given === undefined) numbers[marksAt] |= LACKS_SCALE_Z;
      numbers.push(checkValue(where, channel, given));
    }
  }

  claim(target: object, claim: C, starts: StartValues): number {
    const kind = starts.take() | 0;
    const marks = starts.take() | 0;
    let slot = this.find(target);
    if (slot === undefined) {
      slot = this.occupy(target, kind);
      this.connection.commands.initNode(slot, nodeFlagsOf(kind));
    }
    if (claim.channels.mask & COLOUR_MASK) this.marks[slot] &= ~LACKS_COLOUR;
    this.marks[slot] |= marks & ~LOST;
    if (marks & LOST) this.lose(target);
    this.load(slot, claim.channels, starts);
    this.addClaim(slot, claim);
    return slot;
  }

  /** Tells the engine the start values of the channels that no run claims. It has the others already. */
  private load(slot: number, { mask, reads, others }: ChannelSet, starts: StartValues): void {
    const { commands } = this.connection;
    const known = mask | reads;
    let unclaimed = known;
    for (let left = this.claims[slot] ? known : 0; left; left &= left - 1)
      if (this.isClaimed(slot, lowestChannel(left))) unclaimed &= ~(left & -left);
    for (let left = known, count = 0; left; left &= left - 1) {
      const value = starts.take();
      if (unclaimed & left & -left) loaded[count++] = value;
    }
    if (unclaimed) commands.load(slot, unclaimed, loaded);
    for (let index = 0; index < others.length; index++) {
      const value = starts.take();
      if (!this.isClaimed(slot, others[index])) commands.set(slot, others[index], value);
    }
    if (reads) this.watched.set(slot, []);
  }

  /** A shorter `claim`, for known channels of a target that has no slot. The caller tells the engine. */
  claimIdle(target: object, kind: number, claim: C): number {
    const slot = this.occupy(target, kind);
    this.claims[slot] = claim;
    this.gate?.setOpen(slot, claim.channels.mask);
    return slot;
  }

  private occupy(target: object, kind: number): number {
    const slot = this.freeSlots.pop() ?? this.targets.length;
    if (slot >= this.kinds.length) {
      this.kinds = withRoom(this.kinds, slot + (slot >> 1) + 1);
      this.marks = withRoom(this.marks, this.kinds.length);
    }
    this.kinds[slot] = kind;
    this.marks[slot] = 0;
    this.targets[slot] = target;
    this.claims[slot] = undefined;
    this.connection.slotCount = this.targets.length;
    this.slotOf.set(target, slot);
    if (kind === STYLED) this.styledCount++;
    return slot;
  }

  protected override freeSlot(slot: number): void {
    const target = this.targetAt(slot);
    if (this.kinds[slot] === STYLED) this.styledCount--;
    this.slotOf.delete(target);
    this.watched.delete(slot);
    this.targets[slot] = undefined;
    this.freeSlots.push(slot);
  }

  private isLost(slot: number): boolean {
    return !!(this.marks[slot] & LOST);
  }

  override unwritableMask(slot: number): number {
    if (this.isLost(slot)) return EVERY_CHANNEL;
    return this.marks[slot] & LACKS_SCALE_Z ? 1 << SCALE_Z : 0;
  }

  /** Says whether a slot's target is lost, asking its adapter first whether it has been destroyed. */
  checkLost(slot: number): boolean {
    const target = this.targetAt(slot);
    if (!this.isLost(slot) && this.adapters[this.kinds[slot]].destroyed?.(target))
      this.lose(target);
    return this.isLost(slot);
  }

  /** Shuts all the channels of a target that was destroyed or threw, and adds it to `lost`, once. */
  readonly lose = (target: object, ...errors: unknown[]): void => {
    const slot = this.find(target);
    if (slot !== undefined) {
      if (this.isLost(slot)) return;
      this.marks[slot] |= LOST;
      this.gate?.update(slot);
    }
    this.lost.push({ target, errors });
  };

  /** Notes that a target has refused a value. Its other channels go on being written. */
  readonly noteRefusal = (
    target: object,
    error: unknown,
    isRefused: (channel: string) => boolean,
  ): void => {
    this.lost.push({ target, errors: [error], isRefused });
  };

  /** Makes the writes that the styled adapter has queued. */
  flush(): void {
    this.styled.flush(this.noteRefusal);
  }

  writeNow(target: object, values: ChannelValues): void {
    const adapter = this.adapterOf(target);
    if (adapter.destroyed?.(target)) return;
    const byName: Record<string, number> = {};
    const others: string[] = [];
    let mask = 0;
    for (const channel of values.keys()) {
      if (channel < FIRST_OTHER) mask |= 1 << channel;
      else others.push(channelName(channel));
    }
    const hasColour = !(mask & COLOUR_MASK) || this.isColour(target, { mask });
    for (const [channel, value] of values)
      byName[channelName(channel)] = clampOutput(channel, value, hasColour);
    // A setter may be calling this in the middle of a frame, whose errors are not the caller's.
    if (!this.isGathering) this.flush();
    adapter.write(target, byName as FrameValues, changedOf(mask, others));
    this.wrote = true;
    if (!this.isGathering) this.flush();
  }

  /** Makes a call whose writes of text are made together at its end, so that they share their measuring. */
  gatherWrites(call: () => void): void {
    const { isGathering } = this;
    this.isGathering = true;
    try {
      call();
    } finally {
      this.isGathering = isGathering;
      this.flush();
    }
  }
}

function isGone(adapter: BuiltInAdapter, target: object): boolean {
  return !adapter.revive && !!adapter.destroyed?.(target);
}

export function nodeFlagsOf(kind: number): number {
  return kind === PLAIN ? 0 : kind === STYLED ? ADAPTED | ELEMENT : ADAPTED;
}

/** The number that a channel starts from, given what the target's adapter read. */
function checkValue(where: string, channel: number, given: number | undefined): number {
  const value = given === undefined ? defaultOf(channel) : given;
  if (isNumber(value)) return value;
  const remedy =
    typeof value === 'string'
      ? 'To blend text, give the goal as text.'
      : 'Give the target a start value.';
  return refuse(where, channelName(channel), 'a finite number on the target', value, remedy);
}
