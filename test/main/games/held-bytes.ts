import { setTimeout } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';

/** What the calling thread holds after collection. Finalizers run in the gaps. */
export async function heldBytes(): Promise<number> {
  for (let pass = 0; pass < 4; pass++) {
    globalThis.gc();
    await setTimeout(5);
  }
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}
