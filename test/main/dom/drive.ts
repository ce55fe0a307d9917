import { elementAdapter } from '../../../main/features/dom/adapter.js';
import type { Changed, FrameValues } from '../../../main/kernel/targets/adapter.js';
import { CHANNELS } from '../../../src/channels.js';

/** Hands the adapter one frame's values, as the applier does. */
export function write(element: Element, values: Record<string, number>) {
  const known: readonly string[] = CHANNELS;
  const changed = {
    ...Object.fromEntries(known.map((channel) => [channel, channel in values])),
    others: Object.keys(values).filter((channel) => !known.includes(channel)),
  };
  elementAdapter.write(element, values as FrameValues, changed as unknown as Changed);
}

export function flush() {
  elementAdapter.flush((_, error) => {
    throw error;
  });
}

export function show(element: Element, values: Record<string, number>) {
  write(element, values);
  flush();
}

/** Starts a `to` or a `by` of one value, and returns what shows it at a progress. */
export function begin(element: Element, key: string, value: number | string, relative = false) {
  const ends = Object.entries(
    elementAdapter.translate(element, key, value, relative ? 'change' : 'goal'),
  );
  const starts = ends.map(([channel]) => elementAdapter.read(element, channel)!);
  return (t: number) => {
    const values = ends.map(([channel, end], index) => {
      const start = starts[index];
      return [channel, start * (1 - t) + (relative ? start + end : end) * t];
    });
    show(element, Object.fromEntries(values));
  };
}
