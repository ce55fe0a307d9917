// The floor for a tick: progress, easing and three values for each node, and no features.
import { DROPPED, SLOTS, TICK_MICROSECONDS, TICK_MS, TICKS } from './layout.js';
import type { Job, Numbers } from './layout.js';

const MOST_CATCH_UP = 4;

function tick({ from, to, seconds }: Job, elapsed: Numbers, out: Numbers): void {
  const dt = TICK_MS / 1000;
  for (let node = 0, at = 0; node < seconds.length; node++, at += 3) {
    let time = elapsed[node] + dt;
    if (time >= seconds[node]) {
      time -= seconds[node];
      for (let i = at; i < at + 3; i++) {
        const start = from[i];
        from[i] = to[i];
        to[i] = start;
      }
    }
    elapsed[node] = time;
    const t = time / seconds[node];
    const eased = t * (2 - t);
    out[at] = from[at] + (to[at] - from[at]) * eased;
    out[at + 1] = from[at + 1] + (to[at + 1] - from[at + 1]) * eased;
    out[at + 2] = from[at + 2] + (to[at + 2] - from[at + 2]) * eased;
  }
}

self.onmessage = ({ data: job }: MessageEvent<Job>) => {
  const { counters, slots } = job;
  const elapsed = job.seconds.slice().fill(0);
  let due = performance.now();
  const wake = (): void => {
    const tooLate = Math.floor((performance.now() - due) / TICK_MS) - MOST_CATCH_UP;
    if (tooLate > 0) {
      Atomics.add(counters, DROPPED, tooLate);
      due += tooLate * TICK_MS;
    }
    for (const now = performance.now(); due <= now; due += TICK_MS) {
      const began = performance.now();
      tick(job, elapsed, slots[(counters[TICKS] + 1) % SLOTS]);
      Atomics.store(counters, TICK_MICROSECONDS, Math.round((performance.now() - began) * 1000));
      Atomics.add(counters, TICKS, 1);
    }
    setTimeout(wake, Math.ceil(due - performance.now()));
  };
  wake();
};
self.postMessage('ready');
