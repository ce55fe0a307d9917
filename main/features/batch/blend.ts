import { BLUE, OPACITY } from '../../../src/channels.js';
import type { Frame } from '../../../src/protocol/frame.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import { openSimd, type SimdModule } from '../../../src/simd/module.js';

// A JavaScript loop interpolates a column several times more slowly than the same bytes are copied.
// So large frames are copied, a section at a time, to a WebAssembly function that does four rows at once.

/** A section's values, then its earlier values. */
const SECTION = 2 * CHUNK_ROWS;

// The module's memory, in float32, as `interpolate` in `assembly/index.ts` has it.
const TICK_LEFT = 0;
const LEAST = 1;
const MOST = 2;
const RESULT = 4;
const INPUT = RESULT + CHUNK_ROWS;

/** Interpolates full DENSE sections. */
export class Blender {
  private readonly memory: Float32Array;
  private readonly result: Float32Array;
  /** Kept, so that a steady frame makes no views. */
  private readonly sections = new WeakMap<Frame, (Float32Array | undefined)[]>();

  constructor(private readonly module: SimdModule) {
    this.memory = new Float32Array(module.memory.buffer);
    this.result = this.memory.subarray(RESULT, INPUT);
  }

  /** Call it before each reading of a frame, with the part of its tick that has not come yet. */
  begin(tickLeft: number): void {
    this.memory[TICK_LEFT] = tickLeft;
  }

  /** The values of the section whose own begin at `frame.f32[at]`. They last until the next call. */
  blend(frame: Frame, at: number, channel: number): Float32Array {
    const { memory } = this;
    memory.set(this.sectionAt(frame, at), INPUT);
    const isClamped = channel >= OPACITY && channel <= BLUE;
    memory[LEAST] = isClamped ? 0 : -Infinity;
    memory[MOST] = !isClamped ? Infinity : channel > OPACITY ? 255 : 1;
    this.module.interpolate(4 * INPUT, CHUNK_ROWS);
    return this.result;
  }

  private sectionAt(frame: Frame, at: number): Float32Array {
    let sections = this.sections.get(frame);
    if (!sections) this.sections.set(frame, (sections = []));
    const index = (at / SECTION) | 0;
    if (sections[index]?.byteOffset !== frame.f32.byteOffset + 4 * at)
      sections[index] = frame.f32.subarray(at, at + SECTION);
    return sections[index] as Float32Array;
  }
}

let blender: Blender | undefined;

/** This thread's blender, unless WebAssembly or its SIMD is missing or forbidden. */
export function findBlender(binary: string): Blender | undefined {
  const module = openSimd(binary);
  return module ? (blender ??= new Blender(module)) : undefined;
}
