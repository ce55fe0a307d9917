import { SCALE_X, lowestChannel } from '../channels.js';
import { channelsPerRecord, headWords, isOtherChannel } from '../protocol/frame.js';
import { IN_UNSENT, KNOWN_CHANNELS, LEAST_SCALE, OTHER_CHANNELS, type Cells } from './cells.js';
import type { FrameWriter } from './frame-writer.js';

const SCALES = 0b111 << SCALE_X;

function sendRecord(cells: Cells, slot: number, key: number, writer: FrameWriter): void {
  const other = isOtherChannel(key);
  const count = channelsPerRecord(key);
  const head = headWords(count);
  const frame = writer.beginSection(key, head + count);
  const { at } = writer;
  frame.i32[2 * at] = slot;
  for (let index = 0, mask = key; index < count; index++, mask &= mask - 1) {
    const cell = cells.find(slot, other ? -key : lowestChannel(mask));
    frame.f32[2 * at + 1 + index] =
      cells.changedAt[cell] === cells.serial ? cells.changes[cell] || 0 : 0;
    const isScale = !other && mask & -mask & SCALES;
    frame.f64[at + head + index] =
      isScale && Math.abs(cells.values[cell]) < LEAST_SCALE ? 0 : cells.values[cell];
    if (cells.offsets.size) frame.f64[at + head + index] += cells.offsets.get(cell) ?? 0;
  }
  writer.countRecords(frame, 1, head + count);
}

/**
 * Writes a node's pending cells. Its records are neighbours, which lets an adapter get them as one.
 */
export function sendNode(cells: Cells, slot: number, writer: FrameWriter): void {
  const pending = cells.pending[slot];
  if (pending & OTHER_CHANNELS)
    for (const channel of cells.pendingOthers.get(slot) ?? [])
      sendRecord(cells, slot, -channel, writer);
  if (pending & KNOWN_CHANNELS) sendRecord(cells, slot, pending & KNOWN_CHANNELS, writer);
}

/** Makes what has been added to a node's pending cells count as a jump that is over. */
export function clearChanges(cells: Cells, slot: number): void {
  const pending = cells.pending[slot];
  if (pending & OTHER_CHANNELS)
    for (const channel of cells.pendingOthers.get(slot) ?? [])
      cells.changes[cells.find(slot, channel)] = 0;
  for (let mask = pending & KNOWN_CHANNELS; mask; mask &= mask - 1)
    cells.changes[cells.find(slot, lowestChannel(mask))] = 0;
}

/** Forgets a node's other channels that every reader has seen, and returns whether any remain. */
function pruneOthers(cells: Cells, slot: number, acked: number): boolean {
  const others = cells.pendingOthers.get(slot);
  for (const channel of others ?? []) {
    const cell = cells.find(slot, channel);
    if (cells.changedAt[cell] <= acked) others?.delete(channel);
  }
  if (!others?.size) cells.pendingOthers.delete(slot);
  return !!others?.size;
}

/**
 * Writes every cell that changed after the frame that all readers have shown, and forgets the rest.
 */
export function sendCells(cells: Cells, writer: FrameWriter): void {
  const acked = writer.sink.acked();
  const { unsent, pending } = cells;
  let kept = 0;
  for (let index = 0; index < cells.unsentCount; index++) {
    const slot = unsent[index];
    let unseen =
      pending[slot] & OTHER_CHANNELS && pruneOthers(cells, slot, acked) ? OTHER_CHANNELS : 0;
    for (let mask = pending[slot] & KNOWN_CHANNELS; mask; mask &= mask - 1) {
      const cell = cells.find(slot, lowestChannel(mask));
      if (cells.changedAt[cell] > acked) unseen |= mask & -mask;
    }
    pending[slot] = unseen && unseen | IN_UNSENT;
    if (!unseen) continue;
    unsent[kept++] = slot;
    sendNode(cells, slot, writer);
  }
  cells.unsentCount = kept;
  cells.touched = false;
}
