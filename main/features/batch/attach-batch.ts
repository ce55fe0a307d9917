import { refuse } from '../../../src/check.js';
import { toWallTime } from '../../../src/protocol/clock-line.js';
import { SEQ } from '../../../src/protocol/frame.js';
import type { Port, Receipt, SharedParts } from '../../../src/protocol/messages.js';
import { Ring } from '../../../src/protocol/ring.js';
import { BLEND, BLEND_IN_PLACE } from '../../../src/simd/binary.js';
import { VERSION } from '../../../src/version.js';
import type { BatchView, SharedBatch } from '../../api/types.js';
import { FrameReader, type FrameTarget } from '../../screen/frame-reader.js';
import { blendersFor } from './blend.js';
import { writeRows } from './write-rows.js';

/**
 * Reads a shared batch on any thread, with no help from the thread that made it.
 * @example
 * onmessage = ({ data }) => {
 *   const { values, update } = attachBatch(data);
 *   requestAnimationFrame(function draw(now) {
 *     if (update(now)) gl.bufferSubData(gl.ARRAY_BUFFER, 0, values.x);
 *     requestAnimationFrame(draw);
 *   });
 * };
 */
export function attachBatch(shared: SharedBatch): BatchView {
  const parts = (shared?.parts ??
    refuse('attachBatch', 'shared', 'what batch.share() returned', shared)) as SharedParts;
  const { version, count, channels, values, tickMs, ring, seq, reader: number } = parts;
  if (version !== VERSION)
    refuse('attachBatch', 'shared', `from version ${VERSION} of Tickwright`, version);
  const port = parts.port as Port<ArrayBuffer, Receipt> | undefined;
  const reader = new FrameReader(
    tickMs,
    (ack, buffers) => port?.postMessage({ stage: 0, ack, buffers }, buffers),
    true,
    number,
  );
  reader.ring = ring && new Ring(ring);
  if (port) port.onmessage = ({ data }) => reader.receive(data);
  port?.unref?.();
  const columns: Float32Array[] = [];
  for (const [name, channel] of channels) columns[channel] = values[name];
  const findBlender = blendersFor({ BLEND, BLEND_IN_PLACE }, parts.memory, number);
  let wrote = false;
  let attached = true;
  const target: FrameTarget = {
    showFrame: (frame, { tickLeft }) =>
      void (wrote = frame.f64[SEQ] >= seq && writeRows(frame, tickLeft, columns, findBlender)),
  };
  return {
    count,
    values: Object.freeze(values),
    update(now = performance.now()) {
      const present = performance.now();
      const moment = tickMs ? toWallTime(present) + now - present : Infinity;
      return attached && reader.read(moment, Infinity, target) && wrote;
    },
    dispose() {
      if (!attached) return;
      attached = false;
      reader.ring?.ack(number, -1);
      port?.postMessage({ stage: 0, ack: -1, buffers: [] }, []);
      port?.close();
    },
  };
}
