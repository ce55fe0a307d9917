import { BLUE, OPACITY } from '../../../src/channels.js';
import type { Frame } from '../../../src/protocol/frame.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import { openSimd, type SimdModule } from '../../../src/simd/module.js';

// A JavaScript loop interpolates a column several times more slowly than the same bytes are copied.
// So large frames are copied, a window at a time, to a WebAssembly function that does four rows at once.

/** How far apart windows begin, in float32. One fits a core's nearest cache. */
const WINDOW = 8192;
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
  private readonly windows = new WeakMap<Frame, Float32Array[]>();
  private loaded = -1;

  constructor(private readonly module: SimdModule) {
    this.memory = new Float32Array(module.memory.buffer);
    this.result = this.memory.subarray(RESULT, INPUT);
  }

  /** Call it before each reading of a frame, with the part of its tick that has not come yet. */
  begin(tickLeft: number): void {
    this.loaded = -1;
    this.memory[TICK_LEFT] = tickLeft;
  }

  /** The values of the section whose own begin at `frame.f32[at]`. They last until the next call. */
  blend(frame: Frame, at: number, channel: number): Float32Array {
    const { memory } = this;
    const index = (at / WINDOW) | 0;
    if (index !== this.loaded) this.load(frame, index);
    const isClamped = channel >= OPACITY && channel <= BLUE;
    memory[LEAST] = isClamped ? 0 : -Infinity;
    memory[MOST] = !isClamped ? Infinity : channel > OPACITY ? 255 : 1;
    this.module.interpolate(4 * (INPUT + (at % WINDOW)), CHUNK_ROWS);
    return this.result;
  }

  private load(frame: Frame, index: number): void {
    let windows = this.windows.get(frame);
    if (!windows) this.windows.set(frame, (windows = []));
    windows[index] ??= frame.f32.subarray(index * WINDOW, (index + 1) * WINDOW + SECTION);
    this.memory.set(windows[index], INPUT);
    this.loaded = index;
  }
}

let blender: Blender | undefined;

/** This thread's blender, unless WebAssembly or its SIMD is missing or forbidden. */
export function findBlender(binary: string): Blender | undefined {
  const module = openSimd(binary);
  return module ? (blender ??= new Blender(module)) : undefined;
}
