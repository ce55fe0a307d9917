import { isAngle } from '../../channels.js';
import { CHUNK_ROWS } from '../../simd/layout.js';
import { JumpCounts, markFlips } from '../formula/jumps.js';
import { ZERO, type Quantity } from '../formula/quantity.js';
import { work, type Operand } from '../formula/workspace.js';
import type { FrameWriter } from '../frame-writer.js';
import { mattersIn } from './mix.js';
import type { RowChannel, RunOnChannels, Writer } from './row-channel.js';
import type { Rows } from './rows.js';

/** The channels that move in the present chunk. */
const due = /* @__PURE__ */ new Array<RowChannel | undefined>();

function hasPartIn({ share }: Writer, chunk: number): boolean {
  return !share || mattersIn(share, chunk);
}

/** Fills `due`, and returns its length. */
function listDue(runs: readonly RunOnChannels[], chunk: number): number {
  let count = 0;
  for (let index = 0; index < runs.length; index++) {
    const { rowRun, writers } = runs[index];
    if (!rowRun.movesIn(chunk)) continue;
    for (let each = 0; each < writers.length; each++) {
      const { channel } = writers[each];
      if (channel.isDue || !hasPartIn(writers[each], chunk)) continue;
      channel.isDue = true;
      due[count++] = channel;
    }
  }
  return count;
}

function markFlipsOf(writers: readonly Writer[], operands: readonly Operand[]): void {
  const angles = writers.filter(({ output }) => isAngle(output.channel));
  markFlips(
    angles.map(({ channel, output }) => ({
      operand: operands[output.output],
      previous: channel.feed.latest.values,
    })),
  );
}

/** Gives one run's values in the workspace's chunk to the feeds and mixes of the channels that are due. */
function addRun(
  { rowRun, writers }: RunOnChannels,
  rows: Rows,
  serial: number,
  tickRate: number,
  out: FrameWriter | undefined,
): void {
  const chunk = work.first / CHUNK_ROWS;
  let isNeeded = false;
  for (let each = 0; each < writers.length; each++) {
    const { channel, share } = writers[each];
    if (!channel.isDue || !hasPartIn(writers[each], chunk)) continue;
    isNeeded = true;
    if (share) channel.mix?.takeRows(share, tickRate);
  }
  if (!isNeeded) return;
  const { operands } = rowRun.evaluate();
  if (rowRun.formula.turnsInSpace && rowRun.movesIn(chunk)) markFlipsOf(writers, operands);
  for (let each = 0, { used } = work; each < writers.length; each++, work.used = used) {
    const writer = writers[each];
    const { channel, output, share } = writer;
    if (!channel.isDue) continue;
    if (output.jumps !== undefined && rowRun.movesIn(chunk)) {
      const counts = (writer.jumpCounts ??= new JumpCounts(rows.count));
      counts.mark(operands[output.jumps], channel.feed.latest.values);
    }
    if (share) channel.mix?.add(share, operands[output.output]);
    else {
      const base = output.isAbsolute ? ZERO : (rowRun.starts.get(output.channel) as Quantity);
      channel.feed.take(operands[output.output], work.load(base), serial, out);
    }
  }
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
    const count = listDue(runs, chunk);
    if (!count) continue;
    work.beginChunk(chunk * CHUNK_ROWS, rows.count);
    for (let index = 0; index < count; index++) due[index]?.mix?.open();
    for (let index = 0, { used } = work; index < runs.length; index++, work.used = used)
      addRun(runs[index], rows, serial, tickRate, out);
    for (let index = 0; index < count; index++) {
      const channel = due[index] as RowChannel;
      due[index] = undefined;
      channel.isDue = false;
      channel.mix?.close(serial, out);
    }
  }
  for (let index = 0; index < runs.length; index++) {
    const { rowRun, writers } = runs[index];
    rowRun.times[1] = rowRun.times[0];
    for (let each = 0; each < writers.length; each++) {
      const { share } = writers[each];
      if (share) share.time[0] = rowRun.times[0];
      share?.takes?.catchUp();
    }
  }
}
