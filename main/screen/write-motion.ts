// Most of what moves in bulk moves on x and y, alone or with z or rotation. These two loops do only
// that, and measure about 1.7 times as fast as the one for any channels. Each returns at the first
// record that is not of its sort.

import type { Frame } from '../../src/protocol/frame.js';
import type { Adapter, Changed, FrameValues } from '../kernel/targets/adapter.js';
import type { Claim } from '../kernel/targets/claim.js';
import type { ObjectStore } from '../kernel/targets/object-store.js';
import type { WriteGate } from '../kernel/targets/write-gate.js';

export const XY = 3;
export const XYZ = 7;
export const XY_ROTATION = 11;

/** The state that the loops share with their caller. */
export interface WriteState {
  readonly store: ObjectStore<Claim>;
  readonly gate: WriteGate;
  /** The part of the frame's tick that has not come yet. */
  tickLeft: number;
  wrote: boolean;
}

type Moved = Record<'x' | 'y' | 'z' | 'rotation', number>;

/** A list of open targets is made only for so many records, and once the gate has been the same for so many uses. */
const RECORDS_WORTH_LISTING = 1024;
const USES_BEFORE_LISTING = 8;

/**
 * By slot, the targets of a kind that may have all of `mask` written, if such a list is worth having. Looking a
 * target up there measures 1.5 times as fast as asking the gate about it.
 */
function openTargets(
  { store, gate }: WriteState,
  kind: number,
  mask: number,
  records: number,
): (object | undefined)[] | undefined {
  const { targets, kinds } = store;
  const { allowed, notes } = gate;
  if (records < RECORDS_WORTH_LISTING) return undefined;
  const key = 16 * kind + mask;
  const note = (notes.get(key) ?? 0) as number | (object | undefined)[];
  if (typeof note !== 'number') return note;
  // The list costs as much as the slots, so a few records among many slots must wait longer for it.
  const isWorthIt = note * records >= USES_BEFORE_LISTING * targets.length;
  const isOpen = (slot: number): boolean => (allowed[slot] & mask) === mask && kinds[slot] === kind;
  notes.set(
    key,
    isWorthIt ? targets.map((target, slot) => (isOpen(slot) ? target : undefined)) : note + 1,
  );
  return undefined;
}

export function writePlainMotion(
  { f64, f32, i32 }: Frame,
  state: WriteState,
  first: number,
  end: number,
  mask: number,
): number {
  const { store, gate, tickLeft } = state;
  const { targets, kinds } = store;
  const { allowed, revision } = gate;
  const stride = mask === XY ? 4 : 5;
  const listed = openTargets(state, 0, mask, (end - first) / stride);
  /** The channels that a listed target had been given when the gate changed. */
  let written = 0;
  let target: Moved | undefined;
  let wrote = false;
  let record = first;
  try {
    // The listed targets come first, in a loop of their own, since each check in it shows in a large frame.
    if (listed) {
      for (; record < end; record += stride) {
        const half = 2 * record;
        target = listed[i32[half]] as Moved | undefined;
        if (target === undefined) break;
        target.x = f64[record + 2] - f32[half + 1] * tickLeft;
        if (gate.revision !== revision) {
          written = 1;
          break;
        }
        target.y = f64[record + 3] - f32[half + 2] * tickLeft;
        if (gate.revision !== revision) {
          written = XY;
          break;
        }
        if (mask === XY_ROTATION) target.rotation = f64[record + 4] - f32[half + 3] * tickLeft;
        else if (mask === XYZ) target.z = f64[record + 4] - f32[half + 3] * tickLeft;
        if (gate.revision !== revision) {
          written = mask;
          break;
        }
      }
      wrote = record > first || !!written;
    }
    // A setter has changed the gate, which now decides on the rest of its target.
    if (written && target) {
      const half = 2 * record;
      if (allowed[i32[half]] & ~written & 2) target.y = f64[record + 3] - f32[half + 2] * tickLeft;
      if (allowed[i32[half]] & ~written & mask & ~XY)
        target[mask === XYZ ? 'z' : 'rotation'] = f64[record + 4] - f32[half + 3] * tickLeft;
      record += stride;
    }
    for (; record < end; record += stride) {
      const half = 2 * record;
      const slot = i32[half];
      const open = allowed[slot] & mask;
      if (open !== mask || kinds[slot]) {
        if (open) break;
        continue;
      }
      target = targets[slot] as Moved;
      wrote = true;
      target.x = f64[record + 2] - f32[half + 1] * tickLeft;
      // A setter may have shut the target's other channels. Asking the revision first measures a tenth faster.
      if (gate.revision === revision || allowed[slot] & 2)
        target.y = f64[record + 3] - f32[half + 2] * tickLeft;
      if (gate.revision !== revision && !(allowed[slot] & mask & ~XY)) continue;
      if (mask === XY_ROTATION) target.rotation = f64[record + 4] - f32[half + 3] * tickLeft;
      else if (mask === XYZ) target.z = f64[record + 4] - f32[half + 3] * tickLeft;
    }
  } catch (error) {
    store.lose(target as object, error);
    record += stride;
    wrote = true;
  }
  state.wrote ||= wrote;
  return record;
}

export function writeAdaptedMotion(
  { f64, f32, i32 }: Frame,
  state: WriteState,
  first: number,
  end: number,
  mask: number,
  values: Moved,
  changed: Changed,
): number {
  const { store, gate, tickLeft } = state;
  const { targets, kinds } = store;
  const { allowed, revision } = gate;
  const stride = mask === XY ? 4 : 5;
  const kind = kinds[i32[2 * first]];
  const adapter: Adapter = store.adapters[kind];
  const listed = openTargets(state, kind, mask, (end - first) / stride);
  let target: object | undefined;
  let wrote = false;
  let record = first;
  try {
    for (; record < end; record += stride) {
      const half = 2 * record;
      const slot = i32[half];
      target = listed?.[slot];
      if (target === undefined || gate.revision !== revision) {
        const open = allowed[slot] & mask;
        if (!open) continue;
        if (open !== mask || kinds[slot] !== kind) break;
        target = targets[slot] as object;
      }
      if (adapter.destroyed?.(target)) break;
      wrote = true;
      values.x = f64[record + 2] - f32[half + 1] * tickLeft;
      values.y = f64[record + 3] - f32[half + 2] * tickLeft;
      if (mask === XY_ROTATION) values.rotation = f64[record + 4] - f32[half + 3] * tickLeft;
      else if (mask === XYZ) values.z = f64[record + 4] - f32[half + 3] * tickLeft;
      adapter.write(target, values as FrameValues, changed);
    }
  } catch (error) {
    store.lose(target as object, error);
    record += stride;
  }
  state.wrote ||= wrote;
  return record;
}
