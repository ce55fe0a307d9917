import { LIMITS } from '../../../src/limits.js';
import { batchFrameWords } from '../../../src/protocol/frame.js';
import { allocateRing } from '../../../src/protocol/ring-layout.js';
import { CHUNK_ROWS } from '../../../src/simd/layout.js';
import type { WasmMemory } from '../../../src/simd/module.js';

/** A batch with more values than this is large: room for jitter is not worth a frame's memory, and reading is worth WebAssembly's. */
const LARGE_VALUES = 65_536;
const WASM_PAGE_BYTES = 65_536;
/** Each reader of a large batch has room for a chunk's results, at the end of the ring's memory. */
const SCRATCH_BYTES = 4 * CHUNK_ROWS;

export interface BatchRing {
  readonly buffer: SharedArrayBuffer;
  /** The same memory as WebAssembly takes it, if it was made so. */
  readonly memory: WasmMemory<SharedArrayBuffer> | undefined;
}

export function scratchOf({ byteLength }: SharedArrayBuffer, reader: number): number {
  return byteLength - (reader + 1) * SCRATCH_BYTES;
}

function createWasmMemory(bytes: number): BatchRing['memory'] {
  const pages = Math.ceil((bytes + LIMITS.batchReaders * SCRATCH_BYTES) / WASM_PAGE_BYTES);
  try {
    const memory: unknown = new WebAssembly.Memory({
      initial: pages,
      maximum: pages,
      shared: true,
    });
    return memory as BatchRing['memory'];
  } catch {
    // Browsers allow only so many of these, each of at most 4 GB, and some have none.
    return undefined;
  }
}

/** Readers on other threads may never look at their messages, so a batch's ring cannot be replaced by a larger one. */
export function createRing(rows: number, channels: number): BatchRing {
  const isLarge = rows * channels > LARGE_VALUES;
  let memory: BatchRing['memory'];
  const buffer = allocateRing(isLarge ? 3 : 4, batchFrameWords(rows, channels), (bytes) => {
    memory = isLarge ? createWasmMemory(bytes) : undefined;
    return memory?.buffer;
  });
  return { buffer, memory };
}
