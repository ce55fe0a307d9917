import { FIRST_OTHER, VISIBLE } from '../../channels.js';
import { CLOCK, CLOCK_STEP, headWords } from '../../protocol/frame.js';
import { FrameWriter, LatestFrame } from '../frame-writer.js';
import type { Group } from './group.js';
import type { PoolRows } from './pool-rows.js';

/**
 * A frame of only the rows that a message has started, which have been played from their dates up to `clock`. Its
 * tick begins at `date`, the earliest of those. The page shows it until a frame of the whole pool has them.
 */
export function firstFrameOf(
  rows: PoolRows,
  groups: readonly Group[],
  header: Float64Array,
  date: number,
  clock: number,
): ArrayBuffer {
  const sink = new LatestFrame();
  const writer = new FrameWriter(sink);
  const stride = headWords(1) + 1;
  writer.reserve(0);
  for (const { members } of groups) {
    for (const channel of new Set([VISIBLE, ...members.action.channels])) {
      const column = rows.columns.get(channel);
      if (!column) continue;
      const key = channel < FIRST_OTHER ? 1 << channel : -channel;
      const frame = writer.beginSection(key, stride * members.alive);
      for (const row of members.rows) {
        if (row === rows.capacity) continue;
        frame.i32[2 * writer.at] = row;
        frame.f32[2 * writer.at + 1] = column.values[row] - column.earlier[row] || 0;
        frame.f64[writer.at + 1] = column.values[row];
        writer.countRecords(frame, 1, stride);
      }
    }
  }
  writer.close(header);
  const { f64 } = sink.frame;
  f64[CLOCK] = clock;
  f64[CLOCK_STEP] = clock - date;
  return f64.buffer as ArrayBuffer;
}
