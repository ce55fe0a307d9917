import { renderLoop } from '../meter.js';
import type { MotionPlan, Pose } from '../motion-plan.js';
import type { Contender } from '../trial.js';
import { DROPPED, SLOTS, TICK_MICROSECONDS, TICK_MS, TICKS } from './layout.js';
import type { Job, Numbers } from './layout.js';

/** Writes every target, `blend` of the way between two frames of x, y and rotation. */
export type Write = (earlier: Numbers, later: Numbers, blend: number) => void;

/** The floor: a bare worker fills shared frames, and `write` shows them each animation frame. */
export async function bareLoop(plan: MotionPlan, bits: 32 | 64, write: Write): Promise<Contender> {
  const numbers = (buffer: ArrayBufferLike): Numbers =>
    bits === 32 ? new Float32Array(buffer) : new Float64Array(buffer);
  const count = plan.seconds.length;
  const pack = (poses: Pose[], buffer: ArrayBufferLike): Numbers => {
    const packed = numbers(buffer);
    poses.forEach(({ x, y, rotation }, node) => {
      packed[node * 3] = x;
      packed[node * 3 + 1] = y;
      packed[node * 3 + 2] = rotation;
    });
    return packed;
  };
  const frameBytes = (count * 3 * bits) / 8;
  const counters = new Int32Array(new SharedArrayBuffer(12));
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  await new Promise((resolve) => worker.addEventListener('message', resolve));

  return {
    start() {
      const from = pack(plan.from, new ArrayBuffer(frameBytes));
      const to = pack(plan.to, new ArrayBuffer(frameBytes));
      const seconds = bits === 32 ? new Float32Array(plan.seconds) : new Float64Array(plan.seconds);
      const slots = Array.from({ length: SLOTS }, () => numbers(new SharedArrayBuffer(frameBytes)));
      slots[0].set(from);
      const job: Job = { from, to, seconds, slots, counters };
      worker.postMessage(job, [from.buffer, to.buffer, seconds.buffer]);
      renderLoop((now) => {
        const ticks = Atomics.load(counters, TICKS);
        if (ticks === 0) return;
        // The floor has no display clock. Any blend that differs each frame costs the same.
        const blend = (now % (TICK_MS * 7.3)) / (TICK_MS * 7.3);
        write(slots[(ticks - 1) % SLOTS], slots[ticks % SLOTS], blend);
      });
    },
    stats: () => ({
      ticks: Atomics.load(counters, TICKS),
      droppedTicks: Atomics.load(counters, DROPPED),
      tickMs: Atomics.load(counters, TICK_MICROSECONDS) / 1000,
    }),
  };
}
