import { CHUNK_ROWS } from '../../simd/layout.js';
import { markJumps } from '../formula/jumps.js';
import type { Quantity } from '../formula/quantity.js';
import { work } from '../formula/workspace.js';
import type { FrameWriter } from '../frame-writer.js';
import type { RowChannel, Writer } from './row-channel.js';
import type { RowRun } from './row-run.js';
import type { Rows } from './rows.js';

interface RunOnChannels {
  readonly rowRun: RowRun;
  readonly writers: readonly Writer[];
}

/** The mixes that have moved in the present chunk. */
const moved = /* @__PURE__ */ new Array<RowChannel | undefined>();

/**
 * Brings every feed up to its runs' times, oldest run first, and writes the chunks that have changed. It goes
 * chunk by chunk, so that a row's numbers are fetched from memory once.
 */
export function workOut(
  runs: readonly RunOnChannels[],
  rows: Rows,
  serial: number,
  tickRate: number,
  out: FrameWriter | undefined,
): void {
  for (let chunk = 0; chunk < rows.chunks; chunk++) {
    let movedCount = 0;
    for (let index = 0; index < runs.length; index++) {
      const { rowRun, writers } = runs[index];
      if (!rowRun.movesIn(chunk)) continue;
      work.beginChunk(chunk * CHUNK_ROWS, rows.count);
      const time = rowRun.rowTimes();
      for (let each = 0; each < writers.length; each++)
        writers[each].share?.takeRows(time, writers[each].channel.feed.latest.values, tickRate);
      const sums = rowRun.formula.evaluate(time);
      for (let each = 0; each < writers.length; each++) {
        const writer = writers[each];
        const { channel, output, share } = writer;
        if (output.jumps !== undefined) {
          const counts = (writer.jumpCounts ??= new Float64Array(rows.count));
          markJumps(sums.operands[output.jumps], counts, channel.feed.latest.values);
        }
        if (share) {
          share.commit(sums.operands[output.output], time);
          if (!moved.includes(channel)) moved[movedCount++] = channel;
          continue;
        }
        if (!output.isAbsolute)
          sums.add(output.output, rowRun.starts.get(output.channel) as Quantity);
        channel.feed.take(sums.operands[output.output], serial, out);
      }
    }
    for (let index = 0; index < movedCount; index++) {
      const { feed, mix } = moved[index] as RowChannel;
      moved[index] = undefined;
      work.beginChunk(chunk * CHUNK_ROWS, rows.count);
      if (mix) feed.take(work.loadColumn(mix.values), serial, out);
    }
  }
  for (let index = 0; index < runs.length; index++)
    runs[index].rowRun.times[1] = runs[index].rowRun.times[0];
}
