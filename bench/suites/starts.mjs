import { casesOf, figure } from '../driver/frames.mjs';
import { atLeast, ratio } from '../driver/report.mjs';

export const starts = {
  title: 'The first runs on a cold page, each with its own action, until all are moving',
  sizes: [100, 1000],
  rounds: 9,
  smokeSizes: [100],
  columns: { name: 'contender', size: 'nodes', startMs: 'start ms', untilMovingMs: 'to moving' },
  cases: (sizes) => casesOf(['gsap', 'tweenjs', 'shared'], sizes),
  async measure({ cdp, probe }, { name, size }) {
    const call = probe('frames');
    await call('prepare', 'objects', name, size);
    await cdp.send('HeapProfiler.collectGarbage');
    return call('start');
  },
  targets: (rows, sizes) =>
    sizes.map((size) =>
      atLeast(
        `${size}: start until moving, times faster than GSAP`,
        ratio(...['gsap', 'shared'].map((name) => figure(rows, name, size, 'untilMovingMs'))),
        1,
      ),
    ),
};
