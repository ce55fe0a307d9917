import { CHUNK_ROWS } from '../../simd/layout.js';
import { JumpCounts } from '../formula/jumps.js';
import { ZERO, type Quantity } from '../formula/quantity.js';
import { NOTHING, work } from '../formula/workspace.js';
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

function isSpent({ rowRun, writers }: RunOnChannels, chunk: number): boolean {
  for (let each = 0; each < writers.length; each++)
    if (!writers[each].share?.isSpentIn(chunk)) return false;
  return rowRun.times[0] > rowRun.times[1];
}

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
      if (!rowRun.movesIn(chunk) || isSpent(runs[index], chunk)) continue;
      work.beginChunk(chunk * CHUNK_ROWS, rows.count);
      for (let each = 0; each < writers.length; each++)
        writers[each].share?.takeRows(writers[each].channel.feed.latest.values, tickRate);
      const sums = rowRun.evaluate();
      for (let each = 0; each < writers.length; each++) {
        const writer = writers[each];
        const { channel, output, share } = writer;
        if (output.jumps !== undefined) {
          const counts = (writer.jumpCounts ??= new JumpCounts(rows.count));
          counts.mark(sums.operands[output.jumps], channel.feed.latest.values);
        }
        if (share) {
          share.commit(sums.operands[output.output]);
          if (!moved.includes(channel)) moved[movedCount++] = channel;
          continue;
        }
        const { used } = work;
        const base = output.isAbsolute ? ZERO : (rowRun.starts.get(output.channel) as Quantity);
        channel.feed.take(sums.operands[output.output], work.load(base), serial, out);
        work.used = used;
      }
    }
    for (let index = 0; index < movedCount; index++) {
      const { feed, mix } = moved[index] as RowChannel;
      moved[index] = undefined;
      work.beginChunk(chunk * CHUNK_ROWS, rows.count);
      if (mix) feed.take(work.loadColumn(mix.values), NOTHING, serial, out);
    }
  }
  for (let index = 0; index < runs.length; index++)
    runs[index].rowRun.times[1] = runs[index].rowRun.times[0];
}
