import { refuse } from '../../../src/check.js';
import type { SharedParts } from '../../../src/protocol/messages.js';
import { VERSION } from '../../../src/version.js';
import type { BatchView, SharedBatch } from '../../api/types.js';
import { PortReader, RingReader } from './batch-reader.js';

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
  const { version, count, values } = parts;
  if (version !== VERSION)
    refuse('attachBatch', 'shared', `from version ${VERSION} of Tickwright`, version);
  let reader: PortReader | RingReader | undefined = parts.ring
    ? new RingReader(parts)
    : new PortReader(parts);
  return {
    count,
    values: Object.freeze(values),
    update: (now = performance.now()) => !!reader?.update(now),
    dispose() {
      reader?.leave();
      reader = undefined;
    },
  };
}
