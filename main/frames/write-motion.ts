import type { Frame } from '../../src/protocol/frame.js';
import type { Adapter, Changed, FrameValues } from '../targets/adapter.js';
import type { Targets } from './write-targets.js';

// Most of what moves in bulk moves on x and y, alone or with z or rotation. These two loops do only
// that, and measure about 1.7 times as fast as the one for any channels. Each returns at the first
// record that is not of its sort.

export const XY = 3;
export const XYZ = 7;
export const XY_ROTATION = 11;

/** The state that the loops share with their caller. */
export interface Pass {
  readonly targets: Targets;
  /** The part of the frame's tick that has not come yet. */
  rest: number;
  wrote: boolean;
}

type Moved = Record<'x' | 'y' | 'z' | 'rotation', number>;

export function writePlainMotion(
  { f64, f32, i32 }: Frame,
  pass: Pass,
  first: number,
  end: number,
  mask: number,
): number {
  const { targets, rest } = pass;
  const { objects, kinds, writable } = targets;
  const stride = mask === XY ? 4 : 5;
  let wrote = false;
  let record = first;
  try {
    for (; record < end; record += stride) {
      const half = 2 * record;
      const slot = i32[half];
      const allowed = writable[slot] & mask;
      if (allowed !== mask || kinds[slot]) {
        if (allowed) break;
        continue;
      }
      const target = objects[slot] as Moved;
      wrote = true;
      target.x = f64[record + 2] - f32[half + 1] * rest;
      target.y = f64[record + 3] - f32[half + 2] * rest;
      if (mask === XY_ROTATION) target.rotation = f64[record + 4] - f32[half + 3] * rest;
      else if (mask === XYZ) target.z = f64[record + 4] - f32[half + 3] * rest;
    }
  } catch (error) {
    targets.failed(i32[2 * record], error);
    record += stride;
  }
  pass.wrote ||= wrote;
  return record;
}

export function writeAdaptedMotion(
  { f64, f32, i32 }: Frame,
  pass: Pass,
  first: number,
  end: number,
  mask: number,
  values: Moved,
  changed: Changed,
): number {
  const { targets, rest } = pass;
  const { objects, kinds, writable } = targets;
  const stride = mask === XY ? 4 : 5;
  const kind = kinds[i32[2 * first]];
  const adapter: Adapter = targets.adapters[kind];
  let wrote = false;
  let record = first;
  try {
    for (; record < end; record += stride) {
      const half = 2 * record;
      const slot = i32[half];
      const allowed = writable[slot] & mask;
      if (!allowed) continue;
      const target = objects[slot] as object;
      if (allowed !== mask || kinds[slot] !== kind || adapter.destroyed?.(target)) break;
      wrote = true;
      values.x = f64[record + 2] - f32[half + 1] * rest;
      values.y = f64[record + 3] - f32[half + 2] * rest;
      if (mask === XY_ROTATION) values.rotation = f64[record + 4] - f32[half + 3] * rest;
      else if (mask === XYZ) values.z = f64[record + 4] - f32[half + 3] * rest;
      adapter.write(target, values as FrameValues, changed);
    }
  } catch (error) {
    targets.failed(i32[2 * record], error);
    record += stride;
  }
  pass.wrote ||= wrote;
  return record;
}
