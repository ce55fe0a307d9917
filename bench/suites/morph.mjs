import { median } from '../driver/frames.mjs';
import { atMost, ratio } from '../driver/report.mjs';
import { watchBothThreads } from './memory.mjs';

const TICK_MS = 1000 / 60;

export const morph = {
  title: 'A staggered morph on five channels: starting, interrupting and seeking',
  sizes: [200_000],
  rounds: 3,
  smokeSizes: [2000],
  columns: {
    name: 'interrupted',
    size: 'rows',
    copyMs: 'copy ms',
    startMs: 'start ms',
    startFrames: 'frames',
    interruptMs: 'interrupt ms',
    interruptFrames: 'frames',
    seekMs: 'seek shown ms',
    bytes: 'bytes a row',
  },
  cases: ([size]) => ['with-replace', 'on-top'].map((name) => ({ name, size })),
  async measure({ cdp, probe, smoke }, { name, size }) {
    const call = probe('morph');
    const repeat = async (step, ...args) => {
      const results = [];
      for (let left = smoke ? 1 : 5; left; left--) results.push(await call(step, ...args));
      return results;
    };
    await call('prepare', size);
    const liveBytes = await watchBothThreads(cdp);
    const total = async () => Object.values(await liveBytes()).reduce((sum, bytes) => sum + bytes);
    const before = await total();
    const copyMs = median(await repeat('copy'));
    await call('makeBatch');
    const start = await call('morph', true);
    const interruptions = await repeat('morph', name === 'with-replace');
    const bytes = ((await total()) - before) / size;
    return {
      copyMs,
      startMs: start.ms,
      startFrames: start.frames,
      interruptMs: median(interruptions.map(({ ms }) => ms)),
      interruptFrames: median(interruptions.map(({ frames }) => frames)),
      seekMs: median(await repeat('seek')),
      bytes,
    };
  },
  targets(rows) {
    const row = rows.find(({ name }) => name === 'with-replace') ?? {};
    const { copyMs = NaN, startMs, interruptMs, startFrames = NaN, interruptFrames = NaN } = row;
    return [
      atMost('start, times a plain copy', ratio(startMs, copyMs), 6),
      atMost('interruption, times a plain copy', ratio(interruptMs, copyMs), 6),
      atMost('frames until it moves', Math.max(startFrames, interruptFrames), 3),
      atMost('ticks until a seek shows', (row.seekMs ?? NaN) / TICK_MS, 2),
      atMost('bytes a row', row.bytes ?? NaN, 250),
    ];
  },
};
