import { VISIBLE, channelName, clampOutput, countChannels } from '../../src/channels.js';
import {
  END,
  HEADER_WORDS,
  COMMAND_TIMES,
  COMMAND_TIME_WORDS,
  SEQ,
  headWords,
  type Frame,
} from '../../src/protocol/frame.js';
import type { Adapter, Changed, FrameValues } from '../targets/adapter.js';
import {
  XY,
  XYZ,
  XY_ROTATION,
  writeAdaptedMotion,
  writePlainMotion,
  type Pass,
} from './write-motion.js';
import type { Gate } from './write-rows.js';

/** The ordinary targets of a runtime, by slot. */
export interface Targets extends Gate {
  readonly objects: readonly unknown[];
  /** 0 where the target is a plain object. */
  readonly kinds: Uint8Array;
  /** By kind. */
  readonly adapters: readonly Adapter[];
  /** Writes through the slot's adapter. */
  writeAdapted(slot: number, values: FrameValues, changed: Changed): void;
  /** A write threw. */
  failed(slot: number, error: unknown): void;
}

type Writable = Record<string, number | boolean>;

// Both are written out, since an object built key by key becomes a hash table, which adapters read slowly.

export function changedOf(mask: number, others: readonly string[]): Changed {
  const has = (channel: number): boolean => !!(mask & (1 << channel));
  // prettier-ignore
  return {
    x: has(0), y: has(1), z: has(2), rotation: has(3), rotationX: has(4), rotationY: has(5),
    scaleX: has(6), scaleY: has(7), scaleZ: has(8), skewX: has(9), skewY: has(10),
    opacity: has(11), r: has(12), g: has(13), b: has(14), visible: has(15), others,
  };
}

/** It starts with fractions, so that storing one allocates nothing. */
function newValues(): Writable {
  // prettier-ignore
  return {
    x: 0.5, y: 0.5, z: 0.5, rotation: 0.5, rotationX: 0.5, rotationY: 0.5,
    scaleX: 0.5, scaleY: 0.5, scaleZ: 0.5, skewX: 0.5, skewY: 0.5,
    opacity: 0.5, r: 0.5, g: 0.5, b: 0.5, visible: 0.5,
  };
}

/** The applier's inner loop: writes frames to plain objects by name, and to others through their adapters. */
export class TargetWriter implements Pass {
  rest = NaN;
  /** What adapters are given. */
  private readonly values = newValues();
  /** The same where there are other channels too, kept apart so that the first keeps its shape. */
  private readonly mixedValues = newValues();
  /** An adapted target's channels beyond the known ones, waiting for the rest of its changes. */
  private readonly others: string[] = [];
  /** By mask. All share `others`. */
  private readonly changed = new Map<number, Changed>();
  private othersSlot = 0;
  wrote = false;

  constructor(readonly targets: Targets) {}

  /** Says whether anything was written. */
  writeFrame(frame: Frame): boolean {
    const { f64, i32 } = frame;
    this.wrote = false;
    for (let at = HEADER_WORDS; at < f64[END];) {
      const key = i32[2 * at];
      const channels = key < 0 ? 1 : countChannels(key);
      const stride = key === COMMAND_TIMES ? COMMAND_TIME_WORDS : headWords(channels) + channels;
      let record = at + 1;
      at = record + i32[2 * at + 1] * stride;
      if (key < 0) for (; record < at; record += stride) this.writeOther(frame, record, -key);
      else if (key === XY || key === XYZ || key === XY_ROTATION)
        record = this.writeMotion(frame, record, at, key);
      while (key > 0 && record < at) record = this.writeKnown(frame, record, at, key, channels);
    }
    this.flushOthers();
    return this.wrote;
  }

  /** Writes as much of a section as the faster loops can, and returns where they stopped. */
  private writeMotion(frame: Frame, first: number, end: number, mask: number): number {
    if (first === end || this.others.length) return first;
    if (!this.targets.kinds[frame.i32[2 * first]])
      return writePlainMotion(frame, this, first, end, mask);
    return writeAdaptedMotion(
      frame,
      this,
      first,
      end,
      mask,
      this.values as FrameValues,
      this.changedFor(mask),
    );
  }

  /**
   * Returns where it stopped: the end, or after a target that threw. Every store is written out by
   * name, because a store by key, or a call for each value, measures several times slower.
   */
  private writeKnown(
    { f64, f32, i32 }: Frame,
    first: number,
    end: number,
    mask: number,
    channels: number,
  ): number {
    const { targets, rest, values, others } = this;
    const { objects, kinds, writable } = targets;
    const head = headWords(channels);
    const stride = head + channels;
    let all: Changed | undefined;
    let wrote = 0;
    let record = first;
    try {
      for (; record < end; record += stride) {
        const slot = i32[2 * record];
        const allowed = writable[slot] & mask;
        if (!allowed) continue;
        wrote = 1;
        const direct = allowed === mask && !kinds[slot];
        if (!direct && others.length && slot !== this.othersSlot) this.flushOthers();
        const out = direct
          ? (objects[slot] as Writable)
          : others.length
            ? this.mixedValues
            : values;
        let value = record + head;
        let change = 2 * record + 1;
        if (mask & 1) out.x = f64[value++] - f32[change++] * rest;
        if (mask & 2) out.y = f64[value++] - f32[change++] * rest;
        if (mask & 4) out.z = f64[value++] - f32[change++] * rest;
        if (mask & 8) out.rotation = f64[value++] - f32[change++] * rest;
        if (mask > 15) {
          if (mask & 16) out.rotationX = f64[value++] - f32[change++] * rest;
          if (mask & 32) out.rotationY = f64[value++] - f32[change++] * rest;
          if (mask & 64) out.scaleX = f64[value++] - f32[change++] * rest;
          if (mask & 128) out.scaleY = f64[value++] - f32[change++] * rest;
          if (mask & 256) out.scaleZ = f64[value++] - f32[change++] * rest;
          if (mask & 512) out.skewX = f64[value++] - f32[change++] * rest;
          if (mask & 1024) out.skewY = f64[value++] - f32[change++] * rest;
          if (mask & 2048)
            out.opacity = Math.min(Math.max(f64[value++] - f32[change++] * rest, 0), 1);
          if (mask & 4096) out.r = Math.min(Math.max(f64[value++] - f32[change++] * rest, 0), 255);
          if (mask & 8192) out.g = Math.min(Math.max(f64[value++] - f32[change++] * rest, 0), 255);
          if (mask & 16384) out.b = Math.min(Math.max(f64[value++] - f32[change++] * rest, 0), 255);
          if (allowed & 32768) {
            targets.noteVisible(slot, f64[value]);
            const visible = clampOutput(VISIBLE, f64[value]);
            out.visible = direct ? !!visible : visible;
          }
        }
        if (direct) continue;
        if (others.length) this.flushOthers(allowed);
        else
          targets.writeAdapted(
            slot,
            values as FrameValues,
            allowed === mask ? (all ??= this.changedFor(mask)) : this.changedFor(allowed),
          );
      }
    } catch (error) {
      targets.failed(i32[2 * record], error);
    }
    this.wrote ||= !!wrote;
    return record + stride;
  }

  private writeOther({ f64, f32, i32 }: Frame, record: number, channel: number): void {
    const { targets } = this;
    const slot = i32[2 * record];
    if (!targets.admits(slot, channel, f64[SEQ])) return;
    this.wrote = true;
    if (slot !== this.othersSlot) this.flushOthers();
    this.othersSlot = slot;
    const out = targets.kinds[slot] ? this.mixedValues : (targets.objects[slot] as Writable);
    if (targets.kinds[slot]) this.others.push(channelName(channel));
    try {
      out[channelName(channel)] = f64[record + 1] - f32[2 * record + 1] * this.rest;
    } catch (error) {
      targets.failed(slot, error);
    }
  }

  private changedFor(mask: number): Changed {
    let changed = this.changed.get(mask);
    if (!changed) this.changed.set(mask, (changed = changedOf(mask, this.others)));
    return changed;
  }

  private flushOthers(mask = 0): void {
    const { others, othersSlot, targets } = this;
    if (!others.length) return;
    try {
      targets.writeAdapted(othersSlot, this.mixedValues as FrameValues, this.changedFor(mask));
    } catch (error) {
      targets.failed(othersSlot, error);
    }
    others.length = 0;
  }
}
