import { casesOf, figure } from '../driver/frames.mjs';
import { atLeast, atMost, ratio } from '../driver/report.mjs';
import { cpuMeter } from '../driver/tab.mjs';

export const elements = {
  title: 'Moving elements: main-thread CPU, style and layout included',
  sizes: [500],
  rounds: 5,
  smokeSizes: [20],
  columns: {
    name: 'contender',
    size: 'elements',
    startMs: 'start ms',
    msPerSecond: 'then ms/s',
    framesRequested: 'frames requested/s',
    route: 'route',
  },
  cases: (sizes) => casesOf(['gsap', 'motion', 'tickwright'], sizes),
  async measure({ cdp, probe, smoke }, { name, size }) {
    const call = probe('elements');
    const seconds = smoke ? 0.3 : 3;
    await call('prepare', name, size);
    await cdp.send('HeapProfiler.collectGarbage');
    const cpuMs = await cpuMeter(cdp);
    await call('start');
    const startMs = await cpuMs();
    // No gap between the two windows: work that a library puts off is counted in one of them.
    const began = performance.now();
    const requested = await call('rest', seconds);
    const msPerSecond = (await cpuMs()) / ((performance.now() - began) / 1000);
    await call('verify');
    await call('rest', 0.2);
    await call('verify');
    return {
      startMs,
      msPerSecond,
      framesRequested: requested / seconds,
      route: await call('routes'),
    };
  },
  targets(rows, [size]) {
    const of = (name, key) => figure(rows, name, size, key);
    return [
      atLeast(
        'running CPU, times less than GSAP',
        ratio(of('gsap', 'msPerSecond'), of('tickwright', 'msPerSecond')),
        50,
      ),
      atMost('animation frames requested a second', of('tickwright', 'framesRequested'), 0),
      atMost(
        "start, times Motion's",
        ratio(of('tickwright', 'startMs'), of('motion', 'startMs')),
        1,
      ),
    ];
  },
};
