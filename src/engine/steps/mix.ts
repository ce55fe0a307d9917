import { springResponse } from '../../math/spring.js';
import { POSITIONS_PER_BLEND } from '../../protocol/position.js';
import type { Cursor } from '../cursor.js';
import { Leaf, samples } from './leaf.js';
import { From } from './linear.js';

// These steps tell the page how far a blend of text has come. Their channels are pairs: a position, and the position
// that the step found. The first parameter of a pair is the position at which the blend begins.

function samplePositions(step: Leaf, cursor: Cursor, at: number, out: Float64Array): void {
  for (let index = 0; index < step.channels.length; index += 2) {
    out[index] = step.params[index] + cursor.progress;
    out[index + 1] = cursor.heap[at + index];
  }
}

/** Only a move within one blend may be interpolated. */
function leavesBlend(index: number): boolean {
  const distance = Math.abs(samples.after[index] - samples.before[index]);
  return index % 2 === 1 || distance > POSITIONS_PER_BLEND / 2;
}

const response = /* @__PURE__ */ new Float64Array(2);

/** Goes through blends evenly. With two more parameters, a decay and a frequency squared, it goes as a spring does. */
export class Mix extends Leaf {
  protected sample(cursor: Cursor, at: number, out: Float64Array): void {
    const { params, channels } = this;
    const { progress } = cursor;
    if (params.length > channels.length) {
      response[0] = Math.max(progress, 0) * this.duration;
      springResponse(response, params[channels.length], params[channels.length + 1]);
      cursor.progress = progress >= 1 ? 1 : 1 - response[0];
    }
    samplePositions(this, cursor, at, out);
    cursor.progress = progress;
  }

  protected override jumped(_cursor: Cursor, index: number): boolean {
    return leavesBlend(index);
  }

  protected override combine(): void {}
}

/** Goes through the blends of a `from`, and ends on the positions that it found. */
export class MixFrom extends From {
  protected override sample(cursor: Cursor, at: number, out: Float64Array): void {
    if (cursor.progress !== 1) return samplePositions(this, cursor, at, out);
    for (let index = 0; index < this.channels.length; index++) out[index] = cursor.heap[at + index];
  }

  protected override polynomial(): boolean {
    return false;
  }

  protected override jumped(_cursor: Cursor, index: number): boolean {
    return leavesBlend(index);
  }

  protected override combine(): void {}
}
