import { X, Y } from '../../channels.js';
import { driftResponse } from '../../math/drift.js';
import { RADIANS } from '../../math/rotation.js';
import type { Cursor } from '../cursor.js';
import { Leaf } from './leaf.js';

// A drift's parameters. After these, each channel has its velocity and then its gravity.
export const DRAG = 0;
export const SPEED = 1;
export const ANGLE = 2;
export const FIRST_RATE = 3;

/** The part of a speed along an angle that falls on a channel. */
export function shareOf(channel: number, degrees: number): number {
  return channel === X
    ? Math.cos(degrees * RADIANS)
    : channel === Y
      ? Math.sin(degrees * RADIANS)
      : 0;
}

const response = /* @__PURE__ */ new Float64Array(2);

/** Moves by a velocity, which gravity adds to and drag takes from. */
export class Drift extends Leaf {
  private velocityOf(index: number): number {
    const { params } = this;
    const aimed = params[SPEED] && params[SPEED] * shareOf(this.channels[index], params[ANGLE]);
    return params[FIRST_RATE + 2 * index] + aimed;
  }

  protected override polynomial(cursor: Cursor, index: number, terms: Float64Array): boolean {
    const { params, duration } = this;
    terms[0] = cursor.heap[cursor.base + this.offset + index];
    terms[1] = this.velocityOf(index) * duration;
    terms[2] = (params[FIRST_RATE + 2 * index + 1] * duration * duration) / 2;
    terms[3] = 0;
    return !params[DRAG];
  }

  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params } = this;
    response[0] = cursor.progress * this.duration;
    response[1] = params[DRAG];
    driftResponse(response);
    for (let index = 0; index < this.channels.length; index++) {
      const fall = params[FIRST_RATE + 2 * index + 1] * response[1];
      out[index] = cursor.heap[at + index] + (this.velocityOf(index) * response[0] + fall);
    }
  }
}
