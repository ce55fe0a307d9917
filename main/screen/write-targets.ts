import { COLOUR_MASK, VISIBLE, channelName, clampOutput } from '../../src/channels.js';
import {
  COMMAND_TIMES,
  COMMAND_TIME_WORDS,
  END,
  HEADER_WORDS,
  SEQ,
  channelsPerRecord,
  headWords,
  isOtherChannel,
  type Frame,
} from '../../src/protocol/frame.js';
import { isTextChannel, type Changed, type FrameValues } from '../kernel/targets/adapter.js';
import { changedOf } from '../kernel/targets/changed.js';
import type { Claim } from '../kernel/targets/claim.js';
import type { ObjectStore } from '../kernel/targets/object-store.js';
import type { FrameWriter } from '../kernel/targets/store.js';
import type { WriteGate } from '../kernel/targets/write-gate.js';
import {
  XY,
  XYZ,
  XY_ROTATION,
  writeAdaptedMotion,
  writePlainMotion,
  type WriteState,
} from './write-motion.js';

type Writable = Record<string, number | boolean>;

/** The object is written out, so that it is no hash table, and starts with fractions, so that storing one allocates nothing. */
function newValues(): Writable {
  // prettier-ignore
  return {
    x: 0.5, y: 0.5, z: 0.5, rotation: 0.5, rotationX: 0.5, rotationY: 0.5,
    scaleX: 0.5, scaleY: 0.5, scaleZ: 0.5, skewX: 0.5, skewY: 0.5,
    opacity: 0.5, r: 0.5, g: 0.5, b: 0.5, visible: 0.5,
  };
}

/** The applier's inner loop: it writes frames to plain objects by name, and to others through their adapters. */
export class TargetWriter implements FrameWriter, WriteState {
  tickLeft = NaN;
  wrote = false;
  /** What adapters are given. */
  private readonly values = newValues();
  /** What they are given where there are other channels too. It is kept apart so that `values` keeps its shape. */
  private readonly mixedValues = newValues();
  /** The other channels of the adapted target in `othersSlot`, which wait for the rest of its changes. */
  private readonly others: string[] = [];
  private othersSlot = 0;
  /** By mask. All of them share `others`. */
  private readonly changed = new Map<number, Changed>();

  constructor(
    readonly store: ObjectStore<Claim>,
    readonly gate: WriteGate,
  ) {}

  writeFrame(frame: Frame, tickLeft: number): boolean {
    const { f64, i32 } = frame;
    this.tickLeft = tickLeft;
    this.wrote = false;
    for (let at = HEADER_WORDS; at < f64[END];) {
      const key = i32[2 * at];
      const channels = channelsPerRecord(key);
      const stride = key === COMMAND_TIMES ? COMMAND_TIME_WORDS : headWords(channels) + channels;
      let record = at + 1;
      at = record + i32[2 * at + 1] * stride;
      if (isOtherChannel(key))
        for (; record < at; record += stride) this.writeOther(frame, record, -key);
      else if (key === XY || key === XYZ || key === XY_ROTATION)
        record = this.writeMotion(frame, record, at, key);
      while (key > 0 && record < at) record = this.writeKnown(frame, record, at, key, channels);
    }
    this.flushOthers();
    this.store.flush();
    return this.wrote;
  }

  /** Writes as much of a section as the faster loops can, and returns where they stopped. */
  private writeMotion(frame: Frame, first: number, end: number, mask: number): number {
    if (first === end || this.others.length) return first;
    if (!this.store.kinds[frame.i32[2 * first]])
      return writePlainMotion(frame, this, first, end, mask);
    const values = this.values as FrameValues;
    return writeAdaptedMotion(frame, this, first, end, mask, values, this.changedFor(mask));
  }

  /**
   * Returns where it stopped: at the end, or after a target that threw. Every store is written out by
   * name, because a store by key, or a call for each value, measures several times slower. A setter may
   * shut its own target's other channels, so the gate is read again once its revision has changed.
   */
  private writeKnown(
    { f64, f32, i32 }: Frame,
    first: number,
    end: number,
    mask: number,
    channels: number,
  ): number {
    const { store, gate, tickLeft, values, others } = this;
    const { targets, kinds } = store;
    const { allowed } = gate;
    const head = headWords(channels);
    const stride = head + channels;
    let allChanged: Changed | undefined;
    let target: object | undefined;
    let wrote = false;
    let record = first;
    try {
      for (; record < end; record += stride) {
        const slot = i32[2 * record];
        if (others.length && slot !== this.othersSlot) this.flushOthers();
        const open = allowed[slot] & mask;
        if (!open) continue;
        const seen = gate.revision;
        wrote = true;
        target = targets[slot] as object;
        const plain = !kinds[slot];
        const out = plain ? (target as Writable) : others.length ? this.mixedValues : values;
        // These index the record's next value and its next change.
        let v = record + head;
        let c = 2 * record + 1;
        // prettier-ignore
        {
          if (mask & 1) { if (open & 1) out.x = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 2) { if ((gate.revision === seen ? open : allowed[slot]) & 2) out.y = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 4) { if ((gate.revision === seen ? open : allowed[slot]) & 4) out.z = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 8) { if ((gate.revision === seen ? open : allowed[slot]) & 8) out.rotation = f64[v] - f32[c] * tickLeft; v++; c++; }
        }
        // prettier-ignore
        if (mask > 15) {
          const least = mask & COLOUR_MASK && !store.hasColour(slot) ? -Infinity : 0;
          if (mask & 16) { if ((gate.revision === seen ? open : allowed[slot]) & 16) out.rotationX = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 32) { if ((gate.revision === seen ? open : allowed[slot]) & 32) out.rotationY = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 64) { if ((gate.revision === seen ? open : allowed[slot]) & 64) out.scaleX = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 128) { if ((gate.revision === seen ? open : allowed[slot]) & 128) out.scaleY = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 256) { if ((gate.revision === seen ? open : allowed[slot]) & 256) out.scaleZ = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 512) { if ((gate.revision === seen ? open : allowed[slot]) & 512) out.skewX = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 1024) { if ((gate.revision === seen ? open : allowed[slot]) & 1024) out.skewY = f64[v] - f32[c] * tickLeft; v++; c++; }
          if (mask & 2048) { if ((gate.revision === seen ? open : allowed[slot]) & 2048) out.opacity = Math.min(Math.max(f64[v] - f32[c] * tickLeft, 0), 1); v++; c++; }
          if (mask & 4096) { if ((gate.revision === seen ? open : allowed[slot]) & 4096) out.r = Math.min(Math.max(f64[v] - f32[c] * tickLeft, least), 255 - least); v++; c++; }
          if (mask & 8192) { if ((gate.revision === seen ? open : allowed[slot]) & 8192) out.g = Math.min(Math.max(f64[v] - f32[c] * tickLeft, least), 255 - least); v++; c++; }
          if (mask & 16384) { if ((gate.revision === seen ? open : allowed[slot]) & 16384) out.b = Math.min(Math.max(f64[v] - f32[c] * tickLeft, least), 255 - least); v++; c++; }
          if (allowed[slot] & mask & 32768) {
            store.noteVisible(slot, f64[v]);
            const visible = clampOutput(VISIBLE, f64[v]);
            out.visible = plain ? !!visible : visible;
          }
        }
        if (plain) continue;
        if (others.length) this.flushOthers(open);
        else {
          const changed =
            open === mask ? (allChanged ??= this.changedFor(mask)) : this.changedFor(open);
          this.writeAdapted(slot, values, changed);
        }
      }
    } catch (error) {
      store.lose(target as object, error);
    }
    this.wrote ||= wrote;
    return record + stride;
  }

  private writeAdapted(slot: number, values: Writable, changed: Changed): void {
    const { store } = this;
    const adapter = store.adapters[store.kinds[slot]];
    const target = store.targetAt(slot);
    if (adapter.destroyed?.(target)) store.lose(target);
    else adapter.write(target, values as FrameValues, changed);
  }

  private writeOther({ f64, f32, i32 }: Frame, record: number, channel: number): void {
    const { store } = this;
    const slot = i32[2 * record];
    if (slot !== this.othersSlot) this.flushOthers();
    if (!this.gate.admitsOther(slot, channel, f64[SEQ])) return;
    this.wrote = true;
    this.othersSlot = slot;
    const target = store.targetAt(slot);
    const name = channelName(channel);
    const isAdapted = store.kinds[slot] || isTextChannel(name);
    const out = isAdapted ? this.mixedValues : (target as Writable);
    if (isAdapted) this.others.push(name);
    try {
      out[name] = f64[record + 1] - f32[2 * record + 1] * this.tickLeft;
    } catch (error) {
      store.noteRefusal(target, error, (refused) => refused === name);
    }
  }

  private changedFor(mask: number): Changed {
    let changed = this.changed.get(mask);
    if (!changed) this.changed.set(mask, (changed = changedOf(mask, this.others)));
    return changed;
  }

  /** Gives an adapter the other channels that are waiting, with the known ones of `mask`. */
  private flushOthers(mask = 0): void {
    const { others, othersSlot, store } = this;
    if (!others.length) return;
    const target = store.targetAt(othersSlot);
    try {
      this.writeAdapted(othersSlot, this.mixedValues, this.changedFor(mask));
    } catch (error) {
      store.lose(target, error);
    }
    others.length = 0;
  }
}
