import type { Translator } from '../../../src/actions/action.js';
import type { Amount } from '../../../src/actions/per-row.js';
import { BLINKING } from '../../../src/channels.js';
import { STAGE_SIZE } from '../../../src/protocol/commands.js';
import type { Frame } from '../../../src/protocol/frame.js';
import type { Connection } from '../connection/connection.js';
import { overlap, writes, writtenChannels, type ChannelSet } from './channel-set.js';
import { ClaimPile, MOST_LISTED } from './claim-pile.js';
import type { Claim } from './claim.js';
import type { WriteGate } from './write-gate.js';

/** Values by channel id. */
export type ChannelValues = ReadonlyMap<number, number>;

/** What was read from a run's targets. It is taken out in the order in which it was put in. */
export class StartValues {
  readonly numbers: number[] = [];
  private taken = 0;

  take(): number {
    return this.numbers[this.taken++];
  }
}

/** Writes one store's frames to its targets. */
export interface FrameWriter {
  /** Writes what the gate allows, short of `tickLeft` of each value's change, and says whether there was anything. */
  writeFrame(frame: Frame, tickLeft: number): boolean;
}

const NO_CLAIMS: readonly never[] = [];

/** The page's side of one of the engine's stages: its targets by slot, and the claims on them. */
export abstract class TargetStore<C extends Claim> {
  /** The screen gives the store its gate. Until then there are no frames to keep out. */
  gate: WriteGate | undefined;
  /** The slot that stands for all the nodes that have none of their own, in a store that has such a crowd. */
  readonly crowd: number = -1;
  /** Whether anything was written since this was last cleared. */
  wrote = false;
  /** The slots that the frame on screen shows in a blink, each with the whole value of its `visible` channel. */
  readonly blinking = new Map<number, number>();
  /** By slot. A list is replaced rather than changed, so that it can be walked while runs end. */
  protected readonly claims: (C | C[] | ClaimPile<C> | undefined)[] = [];

  constructor(
    readonly stage: number,
    protected readonly connection: Connection,
  ) {}

  /** How many nodes the store has. */
  abstract readonly size: number;
  /** Only a {@link FixedStore} has a target that stands for all its slots. */
  abstract readonly whole: object | undefined;
  /** The target's slot, if it has one. */
  abstract find(target: object): number | undefined;
  abstract targetAt(slot: number): object;
  /** The slot's target, unless that would have to be made: then no user has seen it, or paused it. */
  abstract knownTargetAt(slot: number): object | undefined;
  /** The value that a target shows. It throws if the target has no number there. */
  abstract read(where: string, target: object, channel: number): number;
  /** Reads what `claim` will need, and throws if the target lacks one of the channels. It may call users' getters. */
  abstract readStart(where: string, target: object, channels: ChannelSet, out: StartValues): void;
  /** Claims a target that `readStart` has read, and returns its slot. It calls no user code. */
  abstract claim(target: object, claim: C, starts: StartValues): number;
  /** A uniform scale includes scaleZ only where the target has it. */
  abstract hasScaleZ(target: object): boolean;
  /** `row` is the target's index in its run. */
  abstract translatorFor(where: string, target: object, row: number): Translator;
  /** Writes values to a target at once. It throws what the target throws. */
  abstract writeNow(target: object, values: ChannelValues): void;

  /** Called when a slot's last claim has gone. */
  protected freeSlot(_slot: number): void {}

  /** The channels that must never be written to a slot's target: a mask of known ones, or EVERY_CHANNEL. */
  unwritableMask(_slot: number): number {
    return 0;
  }

  refOf(slot: number): number {
    return this.stage * STAGE_SIZE + slot;
  }

  /** Every slot that may have a claim. */
  get slots(): readonly number[] {
    return [...this.claims.keys()];
  }

  /** A target with no slot has no claims. */
  claimsOn(slot: number | undefined): readonly C[] {
    const claims = slot === undefined ? slot : this.claims[slot];
    if (claims instanceof ClaimPile) return claims.all;
    return Array.isArray(claims) ? claims : claims ? [claims] : NO_CLAIMS;
  }

  pileOn(slot: number): ClaimPile<C> | undefined {
    const claims = this.claims[slot];
    return claims instanceof ClaimPile ? claims : undefined;
  }

  claimCount(slot: number): number {
    const claims = this.claims[slot];
    return Array.isArray(claims) ? claims.length : (this.pileOn(slot)?.size ?? +!!claims);
  }

  claimsOf(slot: number, run: object): readonly C[] {
    const claims = this.pileOn(slot)?.ofRun(run) ?? this.claimsOn(slot);
    if (claims.length === 1 && claims[0].run === run) return claims;
    return claims.filter((claim) => claim.run === run);
  }

  /** Whether any claim that writes one of some channels passes a test. */
  someClaim(slot: number, channels: ChannelSet, test: (claim: C) => boolean): boolean {
    const pile = this.pileOn(slot);
    if (!pile)
      return this.claimsOn(slot).some((claim) => overlap(claim.channels, channels) && test(claim));
    for (const channel of writtenChannels(channels))
      for (const claim of pile.writersOf(channel) ?? []) if (test(claim)) return true;
    return false;
  }

  /** Whether any run, even a paused one, writes a channel. */
  isClaimed(slot: number, channel: number): boolean {
    const pile = this.pileOn(slot);
    if (pile) return !!pile.writersOf(channel);
    return this.claimsOn(slot).some(({ channels }) => writes(channels, channel));
  }

  addClaim(slot: number, claim: C): void {
    const pile = this.pileOn(slot);
    if (pile) pile.add(claim);
    else if (this.claims[slot]) this.setClaims(slot, [...this.claimsOn(slot), claim]);
    else this.claims[slot] = claim;
    this.gate?.update(slot, pile && claim);
  }

  protected setClaims(slot: number, claims: C[]): void {
    this.claims[slot] =
      claims.length > MOST_LISTED ? new ClaimPile(claims) : claims.length > 1 ? claims : claims[0];
  }

  removeClaim(slot: number, claim: C): void {
    if (!this.claims[slot]) return;
    const pile = this.pileOn(slot);
    pile?.remove(claim);
    if (!pile || pile.size < MOST_LISTED / 2)
      this.setClaims(
        slot,
        this.claimsOn(slot).filter((other) => other !== claim),
      );
    this.gate?.update(slot, claim);
    if (this.claims[slot]) return;
    this.blinking.delete(slot);
    this.freeSlot(slot);
  }

  /** A frame is writing this value to a slot's `visible` channel. */
  noteVisible(slot: number, value: number): void {
    if (value >= BLINKING) this.blinking.set(slot, value);
    else this.blinking.delete(slot);
  }
}

/** What a store is told of a run on all its nodes. */
export interface WholeRun {
  /** Whether the run has something for each node by itself: an action, or a call of `onUpdate`. */
  readonly needsEach: boolean;
  readonly ops: { has(op: number): boolean };
  readonly delays: ArrayLike<number> | undefined;
  readonly scope: { readonly pausesTargets: boolean; isTargetPaused(target: object): boolean };
}

/**
 * The seam for a feature that has targets of its own. The engine keeps every node's values, claimed or not, and
 * `slots` covers each node once. The targets are `StoredTarget`s, which is how the kernel finds the store.
 */
export abstract class FixedStore<C extends Claim> extends TargetStore<C> {
  abstract override readonly whole: object;
  /** The store's frames, where memory is shared. */
  abstract readonly ring: SharedArrayBuffer | undefined;
  /** Throws for a call that gave one of the store's targets to another runtime, or gave it after the store was closed. */
  abstract refuseClosed(where: string, target: object): never;
  /** Throws for a call that gave `whole` where one target is needed. */
  abstract refuseWhole(where: string): never;
  /** Checks the values of a `set` on `whole`, and returns their channels and what writes them. */
  abstract prepareSet(values: unknown): { readonly channels: ChannelSet; apply(): void };
  /** Sets channels of every node, to values that have been checked. */
  abstract setAll(values: ReadonlyMap<number, Amount>): void;
  /** Writes a channel of the nodes for which `where` is not 0, and tells the engine nothing. */
  abstract showAll(channel: number, values: Amount, where: Amount): void;
  /** Gives a slot of its own to each node for which a run needs one, and says whether it needs one for all. */
  abstract cover(run: WholeRun): boolean;
  /** Returns what puts some channels of every node back as they are now. */
  abstract saveAll(channels: readonly number[]): () => void;
  abstract writeSlot(slot: number, values: ChannelValues): void;
  abstract createWriter(gate: WriteGate): FrameWriter;

  claim(target: object, claim: C): number {
    const slot = this.find(target) as number;
    this.addClaim(slot, claim);
    return slot;
  }

  writeNow(target: object, values: ChannelValues): void {
    this.writeSlot(this.find(target) as number, values);
  }
}
