import type { Translator } from '../../../src/actions/action.js';
import { BLINKING } from '../../../src/channels.js';
import { refuse } from '../../../src/check.js';
import { STAGE_SIZE } from '../../../src/protocol/commands.js';
import type { Frame } from '../../../src/protocol/frame.js';
import type { Ring } from '../../../src/protocol/ring.js';
import type { Connection } from '../connection/connection.js';
import { writes, type ChannelSet } from './channel-set.js';
import { WriteGate } from './write-gate.js';

/** A run's right to write some channels of a target. Its targets that have the same action share one claim. */
export interface Claim {
  readonly run: {
    /** Whether frames are kept off one of the run's own targets, or with no ref, off a named one. */
    keepsFramesOff(ownRef?: number): boolean;
  };
  readonly channels: ChannelSet;
  /** Whether the action names the target itself, as `targeted` and `follow` do, so that it is not the run's own. */
  readonly named: boolean;
}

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

const NO_CLAIMS: readonly never[] = [];

/** The page's side of one of the engine's stages: its targets by slot, and the claims on them. */
export abstract class TargetStore<C extends Claim> {
  readonly gate: WriteGate;
  /** Whether anything was written since this was last cleared. */
  wrote = false;
  /** The slots that the frame on screen shows in a blink, each with the whole value of its `visible` channel. */
  readonly blinking = new Map<number, number>();
  /** By slot. A list is replaced rather than changed, so that it can be walked while runs end. */
  protected readonly claims: (C | C[] | undefined)[] = [];

  constructor(
    readonly stage: number,
    protected readonly connection: Connection,
  ) {
    this.gate = new WriteGate(connection);
  }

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
  abstract translatorFor(where: string, target: object): Translator;
  /** Writes values to a target at once. It throws what the target throws. */
  abstract writeNow(target: object, values: ChannelValues): void;

  /** Called when a slot's last claim has gone. */
  protected freeSlot(_slot: number): void {}

  /** Whether nothing at all may be written to a slot's target. */
  protected isLost(_slot: number): boolean {
    return false;
  }

  /** The known channels that must never be written to a slot's target. */
  protected unwritableMask(_slot: number): number {
    return 0;
  }

  refOf(slot: number): number {
    return this.stage * STAGE_SIZE + slot;
  }

  /** A target with no slot has no claims. */
  claimsOn(slot: number | undefined): readonly C[] {
    const claims = slot === undefined ? slot : this.claims[slot];
    return Array.isArray(claims) ? claims : claims ? [claims] : NO_CLAIMS;
  }

  /** Whether any run, even a paused one, writes a channel. */
  isClaimed(slot: number, channel: number): boolean {
    return this.claimsOn(slot).some(({ channels }) => writes(channels, channel));
  }

  addClaim(slot: number, claim: C): void {
    this.claims[slot] = this.claims[slot] ? [...this.claimsOn(slot), claim] : claim;
    this.updateGate(slot);
  }

  removeClaim(slot: number, claim: C): void {
    if (!this.claims[slot]) return;
    const left = this.claimsOn(slot).filter((other) => other !== claim);
    this.claims[slot] = left.length > 1 ? left : left[0];
    this.updateGate(slot);
    if (left.length) return;
    this.blinking.delete(slot);
    this.freeSlot(slot);
  }

  /** Works out from a slot's claims which of its channels are open. */
  updateGate(slot: number): void {
    let mask = 0;
    let others: number[] | undefined;
    for (const { run, channels, named } of this.isLost(slot) ? NO_CLAIMS : this.claimsOn(slot)) {
      if (run.keepsFramesOff(named ? undefined : this.refOf(slot))) continue;
      mask |= channels.mask;
      for (const channel of channels.others) (others ??= []).push(channel);
    }
    this.gate.setOpen(slot, mask & ~this.unwritableMask(slot), others);
  }

  /** A frame is writing this value to a slot's `visible` channel. */
  noteVisible(slot: number, value: number): void {
    if (value >= BLINKING) this.blinking.set(slot, value);
    else this.blinking.delete(slot);
  }
}

/**
 * The seam for a feature that has targets of its own. Every node keeps its slot for good, and the engine
 * keeps its values, claimed or not. The targets are `StoredTarget`s, which is how the kernel finds the store.
 */
export abstract class FixedStore<C extends Claim> extends TargetStore<C> {
  abstract override readonly whole: object;
  /** The store's frames, where memory is shared. */
  abstract readonly ring: Ring | undefined;
  /** Throws for a call that gave one of the store's targets to another runtime, or gave it after the store was closed. */
  abstract refuseClosed(where: string, target: object): never;
  /** Throws for a call that gave `whole` where one target is needed. */
  abstract refuseWhole(where: string): never;
  /** Checks the values of a `set` on `whole`, and returns their channels and what writes them. */
  abstract prepareSet(values: unknown): { readonly channels: ChannelSet; apply(): void };
  /** Returns what puts some channels of every node back as they are now. */
  abstract saveAll(channels: readonly number[]): () => void;
  abstract writeSlot(slot: number, values: ChannelValues): void;
  /** Writes what the gate allows of a frame, and says whether there was anything. */
  abstract writeFrame(frame: Frame, tickLeft: number): boolean;

  claim(target: object, claim: C): number {
    const slot = this.find(target) as number;
    this.addClaim(slot, claim);
    return slot;
  }

  writeNow(target: object, values: ChannelValues): void {
    this.writeSlot(this.find(target) as number, values);
  }
}

/** The translator of a target that takes only numbers. On a coloured one, `tint` is r, g and b in one integer. */
export function numberTranslator(
  where: string,
  flat: boolean,
  isColoured?: () => boolean,
): Translator {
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
