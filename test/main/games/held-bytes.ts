import { setTimeout } from 'node:timers/promises';
import { getHeapCodeStatistics, getHeapStatistics } from 'node:v8';

/**
 * The data that the calling thread holds after collection. Compiled code is left out: V8 goes on adding up to a
 * megabyte of it over hours of use, at moments that depend on the machine.
 */
export async function heldBytes(): Promise<number> {
  let least = Infinity;
  // Finalizers run in the gaps, and array buffers are swept on another thread, so one reading may be too high.
  for (let pass = 0; pass < 6; pass++) {
    globalThis.gc();
    await setTimeout(10);
    const code = getHeapCodeStatistics();
    const codeBytes = code.code_and_metadata_size + code.bytecode_and_metadata_size;
    const heap = getHeapStatistics();
    least = Math.min(least, heap.used_heap_size + heap.external_memory - codeBytes);
  }
  return least;
}
