import { X, Y, Z } from '../../channels.js';
import {
  RADIANS,
  basisFacingAway,
  basisFromQuaternion,
  eulerFromBasis,
  quaternionFromEuler,
} from '../../math/rotation.js';
import { STAGE_SIZE } from '../../protocol/commands.js';
import type { Cursor } from '../cursor.js';
import { CachingLeaf } from './caching-leaf.js';
import { Leaf, samples } from './leaf.js';
import type { StepParts } from './step.js';

const orientation = /* @__PURE__ */ new Float64Array(4);
const goal = /* @__PURE__ */ new Float64Array(4);
const direction = /* @__PURE__ */ new Float64Array(3);
const basis = /* @__PURE__ */ new Float64Array(9);

/**
 * Whether the first `count` channels, which are angles, wrapped or flipped. Euler angles then
 * change together while the orientation hardly does, so none of them may be interpolated. For a
 * channel already committed, `samples.after` has the cell's new value, which equals the sample
 * unless another step moves the channel too.
 */
function anglesJumped(count: number): boolean {
  for (let index = 0; index < count; index++) {
    if (Math.abs(samples.after[index] - samples.before[index]) > (count > 1 ? 90 : 180))
      return true;
  }
  return false;
}

/** Three Euler angles that go by slerp, then any other channels in straight lines. */
export class Pose extends Leaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params } = this;
    const { heap, progress: t } = cursor;
    for (let index = 0; index < params.length; index++) {
      out[index] =
        t === 1 ? params[index] : heap[at + index] + (params[index] - heap[at + index]) * t;
    }
    if (t === 0 || t === 1) return;
    quaternionFromEuler(heap, at, orientation);
    quaternionFromEuler(params, 0, goal);
    const dot =
      orientation[0] * goal[0] +
      orientation[1] * goal[1] +
      orientation[2] * goal[2] +
      orientation[3] * goal[3];
    const arc = Math.acos(Math.min(1, Math.abs(dot)));
    const startWeight = arc < 1e-6 ? 1 - t : Math.sin((1 - t) * arc) / Math.sin(arc);
    const goalWeight = (arc < 1e-6 ? t : Math.sin(t * arc) / Math.sin(arc)) * (dot < 0 ? -1 : 1);
    for (let part = 0; part < 4; part++)
      orientation[part] = orientation[part] * startWeight + goal[part] * goalWeight;
    basisFromQuaternion(orientation, basis);
    eulerFromBasis(basis, out, 0);
  }

  protected override jumped(_cursor: Cursor, index: number): boolean {
    return index < 3 && anglesJumped(3);
  }
}

/**
 * Channels: three angles, then the position. Parameters: the centre, three starts, three changes.
 */
export class Orbit extends Leaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params } = this;
    const { heap, progress: t } = cursor;
    const x = heap[at + 3] - params[0];
    const y = heap[at + 4] - params[1];
    const z = heap[at + 5] - params[2];
    const radius =
      (isNaN(params[3]) ? Math.sqrt(x * x + y * y + z * z) : params[3]) + params[6] * t;
    const zenith =
      (isNaN(params[4]) ? Math.atan2(Math.sqrt(x * x + y * y), z) : params[4] * RADIANS) +
      params[7] * RADIANS * t;
    const azimuth =
      (isNaN(params[5]) ? Math.atan2(y, x) : params[5] * RADIANS) + params[8] * RADIANS * t;
    direction[0] = Math.sin(zenith) * Math.cos(azimuth);
    direction[1] = Math.sin(zenith) * Math.sin(azimuth);
    direction[2] = Math.cos(zenith);
    for (let axis = 0; axis < 3; axis++) {
      out[3 + axis] = params[axis] + radius * direction[axis];
      if (radius < 0) direction[axis] *= -1;
    }
    basisFacingAway(direction, basis);
    eulerFromBasis(basis, out, 0);
  }

  protected override jumped(_cursor: Cursor, index: number): boolean {
    return index < 3 && anglesJumped(3);
  }
}

/** An endless step that reads another node's position each tick. */
abstract class Watcher extends CachingLeaf {
  constructor(
    parts: StepParts,
    private readonly watched: number,
  ) {
    super(parts, true);
  }

  /** Writes the watched position into `direction`. */
  protected readWatched(cursor: Cursor, axes: number): void {
    const cells = cursor.context.cellsOf(this.watched);
    for (let axis = 0; axis < axes; axis++) {
      const cell = cells.find(this.watched % STAGE_SIZE, X + axis);
      direction[axis] = cells.values[cell];
    }
  }
}

/** Parameters, for x and then y: the position for a watched node at 0, the least, and the most. */
export class Follow extends Watcher {
  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const { params } = this;
    this.readWatched(cursor, 2);
    for (let axis = X; axis <= Y; axis++) {
      out[axis] = Math.min(
        Math.max(params[3 * axis] - direction[axis], params[3 * axis + 1]),
        params[3 * axis + 2],
      );
    }
  }
}

/** Turns towards the watched node: in the plane if it has one channel, and otherwise in space. */
export class LookAt extends Watcher {
  protected sample(cursor: Cursor, _at: number, out: Float64Array): void {
    const { cells, slot } = cursor;
    const flat = this.channels.length === 1;
    this.readWatched(cursor, flat ? 2 : 3);
    for (let axis = X; axis <= (flat ? Y : Z); axis++) {
      const cell = cells.find(slot, axis);
      direction[axis] = flat
        ? direction[axis] - cells.values[cell]
        : cells.values[cell] - direction[axis];
    }
    if (flat) {
      out[0] = Math.atan2(direction[1], direction[0]) / RADIANS;
      return;
    }
    basisFacingAway(direction, basis);
    eulerFromBasis(basis, out, 0);
  }

  protected override jumped(): boolean {
    return anglesJumped(this.channels.length);
  }
}
