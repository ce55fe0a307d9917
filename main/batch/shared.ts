import { refuse } from '../../src/check.js';
import { SEQ } from '../../src/protocol/frame.js';
import type { Port, Receipt } from '../../src/protocol/messages.js';
import { Ring } from '../../src/protocol/ring.js';
import { VERSION } from '../../src/version.js';
import { FrameReader, type Screen } from '../frames/frame-reader.js';
import { writeRows } from '../frames/write-rows.js';
import type { Batch } from '../types.js';

export interface SharedParts {
  readonly version: string;
  readonly count: number;
  /** The ids that the engine knows the channels of `values` by. */
  readonly channels: readonly (readonly [name: string, id: number])[];
  /** `values` may be newer than frames that had not seen these commands. */
  readonly seq: number;
  readonly values: Batch['values'];
  readonly tickMs: number;
  readonly ring: SharedArrayBuffer | undefined;
  readonly reader: number;
  readonly port: MessagePort | undefined;
}

/**
 * One reader's way into a batch, from `batch.share()`.
 * @example
 * const shared: SharedBatch = batch.share();
 * renderWorker.postMessage(shared, shared.transfer);
 */
export interface SharedBatch {
  /** The second argument of `postMessage`. */
  readonly transfer: Transferable[];
  /** For `attachBatch` only. */
  readonly parts: unknown;
}

/**
 * A batch as another thread reads it.
 * @example const view: BatchView = attachBatch(event.data);
 */
export interface BatchView {
  readonly count: number;
  /** Read-only. The same arrays each frame, always holding one whole frame. */
  readonly values: Batch['values'];
  /** Brings `values` to a frame's timestamp, and says whether anything changed. */
  update(now?: number): boolean;
  /** Tells the engine that this reader has left. */
  dispose(): void;
}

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
    number,
  );
  reader.ring = ring && new Ring(ring);
  if (port) port.onmessage = ({ data }) => reader.receive(data);
  port?.unref?.();
  const columns: Float32Array[] = [];
  for (const [name, channel] of channels) columns[channel] = values[name];
  let wrote = false;
  let attached = true;
  const screen: Screen = {
    showFrame: (frame, { rest }) =>
      void (wrote = frame.f64[SEQ] >= seq && writeRows(frame, rest, columns)),
  };
  return {
    count,
    values: Object.freeze(values),
    update: (now = performance.now()) =>
      attached && reader.read(reader.displayTime(now), screen) && wrote,
    dispose() {
      if (!attached) return;
      attached = false;
      reader.ring?.ack(number, -1);
      port?.postMessage({ stage: 0, ack: -1, buffers: [] }, []);
      port?.close();
    },
  };
}
