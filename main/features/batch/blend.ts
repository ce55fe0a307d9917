import { BLUE, OPACITY } from '../../../src/channels.js';
import type { Frame } from '../../../src/protocol/frame.js';
import type * as binaries from '../../../src/simd/binary.js';
import { instantiate, type BlendModule, type WasmMemory } from '../../../src/simd/module.js';
import { scratchOf } from './batch-ring.js';

// A JavaScript loop interpolates a column several times more slowly than the same bytes are copied, so large
// sections go to WebAssembly. That reads a ring in place where the ring is its memory, and otherwise a copy.

/** A section of fewer rows than this is not worth the calls. */
export const FEWEST_BLENDED = 1024;

export type BlendBinaries = Pick<typeof binaries, 'BLEND' | 'BLEND_IN_PLACE'>;

/** Interpolates DENSE sections. Its views are kept, so that a steady frame makes none. */
export class Blender {
  /** The part of the frame's tick that has not come yet. */
  tickLeft = NaN;
  private readonly memory: Float32Array;
  /** By their number of rows. */
  private readonly results = new Map<number, Float32Array>();
  private readonly sections = new WeakMap<Frame, (Float32Array | undefined)[]>();

  /** The results go to the byte `out` of the module's memory. */
  constructor(
    private readonly module: BlendModule,
    private readonly out: number,
  ) {
    this.memory = new Float32Array(module.memory.buffer);
  }

  hasInMemory({ f32 }: Frame): boolean {
    return f32.buffer === this.memory.buffer;
  }

  /** The values of the section whose own begin at `frame.f32[at]`. They last until the next call. */
  blend(frame: Frame, at: number, rows: number, channel: number, hasColour: boolean): Float32Array {
    const { memory, module, results, out } = this;
    const isInPlace = this.hasInMemory(frame);
    if (!isInPlace) memory.set(this.sectionAt(frame, at, 2 * rows), out / 4);
    module.interpolate(out, isInPlace ? frame.f32.byteOffset + 4 * at : out, rows, this.tickLeft);
    if (channel >= OPACITY && channel <= (hasColour ? BLUE : OPACITY))
      module.clamp(out, rows, channel > OPACITY ? 255 : 1);
    if (!results.has(rows)) results.set(rows, memory.subarray(out / 4, out / 4 + rows));
    return results.get(rows) as Float32Array;
  }

  private sectionAt(frame: Frame, at: number, length: number): Float32Array {
    let sections = this.sections.get(frame);
    if (!sections) this.sections.set(frame, (sections = []));
    const index = (at / (2 * FEWEST_BLENDED)) | 0;
    const known = sections[index];
    if (known?.byteOffset === frame.f32.byteOffset + 4 * at && known.length === length)
      return known;
    return (sections[index] = frame.f32.subarray(at, at + length));
  }
}

/** Gives the blender for a frame, unless WebAssembly or its SIMD is missing or forbidden. */
export type FindBlender = (frame: Frame) => Blender | undefined;

/** All of a thread's batches share the blender that works on copies. It is null where there can be none. */
let copying: Blender | null | undefined;

function openBlender(binary: string, out: number, memory?: WasmMemory<unknown>): Blender | null {
  const module = instantiate(binary, memory) as BlendModule | undefined;
  return module ? new Blender(module, out) : null;
}

/** The blenders of one reader of a batch. Each is made when a frame first needs it. */
export function blendersFor(
  { BLEND, BLEND_IN_PLACE }: BlendBinaries,
  ring: WasmMemory<SharedArrayBuffer> | undefined,
  reader: number,
): FindBlender {
  let inPlace: Blender | null | undefined;
  return (frame) => {
    if (ring && inPlace === undefined)
      inPlace = openBlender(BLEND_IN_PLACE, scratchOf(ring.buffer, reader), ring);
    if (inPlace?.hasInMemory(frame)) return inPlace;
    if (copying === undefined) copying = openBlender(BLEND, 0);
    return copying ?? undefined;
  };
}
