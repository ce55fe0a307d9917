import { X, Y, Z } from '../../channels.js';
import { ORBIT_WORDS, planOrbit, poseOnOrbit } from '../../math/orbit.js';
import {
  ARC_WORDS,
  FLIP_DEGREES,
  RADIANS,
  basisFacingAway,
  eulerFromBasis,
  eulerOnArc,
  planArc,
} from '../../math/rotation.js';
import { STAGE_SIZE } from '../../protocol/commands.js';
import type { Cursor } from '../cursor.js';
import { CachingLeaf } from './caching-leaf.js';
import { Leaf, samples } from './leaf.js';
import type { StepParts } from './step.js';

/** An arc or an orbit, and then the progress on it. */
const plan = /* @__PURE__ */ new Float64Array(ARC_WORDS + 1);
/** Where `Watcher.readWatched` leaves what it has read. */
export const watchedPosition = /* @__PURE__ */ new Float64Array(3);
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
    if (Math.abs(samples.after[index] - samples.before[index]) > (count > 1 ? FLIP_DEGREES : 180))
      return true;
  }
  return false;
}

/** Three Euler angles that go by slerp, then any other channels in straight lines. */
export class Pose extends Leaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params } = this;
    const { heap, progress: t } = cursor;
    for (let index = 3; index < params.length; index++) {
      out[index] =
        t === 1 ? params[index] : heap[at + index] + (params[index] - heap[at + index]) * t;
    }
    for (let axis = 0; axis < 3; axis++) {
      plan[axis] = heap[at + axis];
      plan[3 + axis] = params[axis];
    }
    planArc(plan, plan);
    plan[ARC_WORDS] = t;
    eulerOnArc(plan, out);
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
    for (let index = 0; index < ORBIT_WORDS; index++) plan[index] = this.params[index];
    for (let axis = 0; axis < 3; axis++) plan[ORBIT_WORDS + axis] = cursor.heap[at + 3 + axis];
    planOrbit(plan, plan);
    plan[ORBIT_WORDS] = cursor.progress;
    poseOnOrbit(plan, out);
  }

  protected override jumped(_cursor: Cursor, index: number): boolean {
    return index < 3 && anglesJumped(3);
  }
}

/** A step that reads another node's position each tick. */
export abstract class Watcher extends CachingLeaf {
  constructor(
    parts: StepParts,
    readonly watched: number,
  ) {
    super(parts, true);
  }

  protected readWatched(cursor: Cursor, axes: number): void {
    const cells = cursor.context.cellsOf(this.watched);
    for (let axis = 0; axis < axes; axis++) {
      const cell = cells.find(this.watched % STAGE_SIZE, X + axis);
      watchedPosition[axis] = cells.values[cell];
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
        Math.max(params[3 * axis] - watchedPosition[axis], params[3 * axis + 1]),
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
        ? watchedPosition[axis] - cells.values[cell]
        : cells.values[cell] - watchedPosition[axis];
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
