import { OPACITY } from '../../../src/channels.js';
import { DENSE_ROWS, type Frame } from '../../../src/protocol/frame.js';

// A JavaScript loop interpolates a column twenty times more slowly than the same bytes are copied.
// So large frames are copied, a window at a time, to a WebAssembly function that does four rows at once.

/** How far apart windows begin, in float32. One fits a core's own cache. */
const WINDOW = 16_384;
/** A column of a section: its values, then its changes. */
const COLUMN = 2 * DENSE_ROWS;

// The module's memory, in float32. Fractions go through it, since arguments would be boxed.
/** The part of the tick that has not come. */
const TICK_LEFT = 0;
// These two bound a value.
const LEAST = 1;
const MOST = 2;
const RESULT = 4;
const INPUT = RESULT + DENSE_ROWS;

/** Fills RESULT from the column at a byte address. */
type Kernel = (address: number) => void;

/** The module's binary form. 1,024 bytes are DENSE_ROWS float32. */
function assemble(): Uint8Array<ArrayBuffer> {
  const sized = (...bytes: number[]): number[] => [bytes.length, ...bytes];
  const splat = (word: number): number[] => [0x41, 4 * word, 0xfd, 9, 2, 0];
  // prettier-ignore
  const body = [
    1, 1, 0x7f,                           // local 1: the offset
    0x03, 0x40,                           // loop
    0x20, 1,                              //   offset, for the store
    0x20, 0, 0x20, 1, 0x6a,               //   address + offset
    0xfd, 0, 2, 0,                        //   v128.load: values
    0x20, 0, 0x20, 1, 0x6a,               //   address + offset
    0xfd, 0, 2, 0x80, 8,                  //   v128.load, 1,024 bytes on: changes
    ...splat(TICK_LEFT), 0xfd, 0xe6, 1,   //   f32x4.mul
    0xfd, 0xe5, 1,                        //   f32x4.sub
    ...splat(LEAST), 0xfd, 0xeb, 1,       //   f32x4.pmax
    ...splat(MOST), 0xfd, 0xea, 1,        //   f32x4.pmin
    0xfd, 11, 2, 4 * RESULT,              //   v128.store
    0x20, 1, 0x41, 16, 0x6a, 0x22, 1,     //   offset += 16
    0x41, 0x80, 8, 0x49, 0x0d, 0,         //   again while offset < 1,024
    0x0b, 0x0b,                           // end
  ];
  // prettier-ignore
  return new Uint8Array([
    0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
    1, ...sized(1, 0x60, 1, 0x7f, 0),                   // a type: (i32) => void
    3, ...sized(1, 0),                                  // a function of that type
    5, ...sized(1, 1, 2, 2),                            // a memory of two pages
    7, ...sized(2, 1, 0x66, 0, 0, 1, 0x6d, 2, 0),       // exported as f and m
    10, ...sized(1, ...sized(...body)),
  ]);
}

/** Interpolates the columns of full DENSE sections. */
export class Blender {
  private readonly kernel: Kernel;
  private readonly memory: Float32Array;
  private readonly result: Float32Array;
  /** Kept, so that a steady frame makes no views. */
  private readonly windows = new WeakMap<Frame, Float32Array[]>();
  private loaded = -1;

  constructor() {
    const { f, m } = new WebAssembly.Instance(new WebAssembly.Module(assemble())).exports;
    this.kernel = f as Kernel;
    this.memory = new Float32Array((m as WebAssembly.Memory).buffer);
    this.result = this.memory.subarray(RESULT, INPUT);
  }

  /** Call it before each reading of a frame, with the part of its tick that has not come yet. */
  begin(tickLeft: number): void {
    this.loaded = -1;
    this.memory[TICK_LEFT] = tickLeft;
  }

  /** The values of the column that begins at `frame.f32[half]`. They last until the next call. */
  blend(frame: Frame, half: number, channel: number): Float32Array {
    const { memory } = this;
    const index = (half / WINDOW) | 0;
    if (index !== this.loaded) this.load(frame, index);
    memory[LEAST] = channel < OPACITY ? -Infinity : 0;
    memory[MOST] = channel < OPACITY ? Infinity : channel > OPACITY ? 255 : 1;
    this.kernel(4 * (INPUT + (half % WINDOW)));
    return this.result;
  }

  private load(frame: Frame, index: number): void {
    let windows = this.windows.get(frame);
    if (!windows) this.windows.set(frame, (windows = []));
    windows[index] ??= frame.f32.subarray(index * WINDOW, (index + 1) * WINDOW + COLUMN);
    this.memory.set(windows[index], INPUT);
    this.loaded = index;
  }
}

let blender: Blender | null | undefined;

/** This thread's blender, or null where WebAssembly or its SIMD is missing or forbidden. */
export function findBlender(): Blender | null {
  try {
    return blender === undefined ? (blender = new Blender()) : blender;
  } catch {
    return (blender = null);
  }
}
