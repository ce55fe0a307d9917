import { atMost, ratio } from '../driver/report.mjs';
import { cpuMeter } from '../driver/tab.mjs';

/** Each shape of `page/growth/`, with its smaller size. */
const SIZES = {
  'start-on-one': 300,
  'stop-on-one': 300,
  'control-on-one': 300,
  'under-timeline': 500,
  revert: 1000,
  'time-scale': 360,
  'waiting-callbacks': 300,
  'growing-sequences': 50,
  batches: 200,
  'unread-share': 10_000,
  'timeline-seek': 1000,
  'timeline-play': 1000,
  'timeline-labels': 1000,
  'back-over-laps': 2000,
  'replay-backwards': 2000,
  parts: 10_000,
  laps: 99_000,
  'path-points': 50_000,
  'spline-points': 50_000,
  keyframes: 50_000,
  nesting: 49,
  keys: 1000,
  callbacks: 99_000,
  nodes: 50_000,
  rows: 400_000,
  'elements-ready': 500,
  'transitions-start': 400,
  'elements-stop': 400,
  'transitions-stop': 400,
  'elements-timeline': 500,
  'runs-on-element': 300,
  springs: 50,
  'springs-streamed': 50,
};
const RACES = [
  ['first-seek', 'gsap', 10_000, 'the first seek over 10,000 entries, times GSAP', 1],
  ['later-seek', 'gsap', 10_000, 'a later seek over 10,000 entries, times GSAP', 1],
  ['ready', 'native', 2000, '2,000 elements until ready, times element.animate', 2],
];
const MOST_GROWTH = 13;
/** Less memory than this is within what compiling and collecting move the heap by. */
const LEAST_BYTES = 100_000;

async function heldBytes(cdp) {
  await cdp.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await cdp.send('Runtime.getHeapUsage');
  return usedSize + backingStorageSize;
}

async function measureShape({ cdp, probe, smoke }, { scene, size }) {
  const call = probe('growth');
  const cpuMs = await cpuMeter(cdp);
  async function measure(count) {
    await call('reset', scene);
    const before = await heldBytes(cdp);
    await call('prepare', scene, count);
    const prepared = await heldBytes(cdp);
    await cpuMs();
    await call('act');
    const ms = await cpuMs();
    return [ms, Math.max(prepared, await heldBytes(cdp)) - before];
  }
  // Code that is still being compiled would make the small job dear, and the growth look small.
  for (let round = smoke ? 0 : 3; round > 0; round--) await measure(size);
  const [smallMs, smallBytes] = await measure(size);
  const [largeMs, largeBytes] = await measure(10 * size);
  return { smallMs, largeMs, smallKb: smallBytes / 1000, largeKb: largeBytes / 1000 };
}

export const growth = {
  title: 'Large jobs at n and 10 n: CPU time of the page and the engine, and the memory held',
  sizes: [],
  rounds: 3,
  smokeSizes: [10],
  columns: {
    scene: 'shape',
    name: 'contender',
    size: 'n',
    smallMs: 'ms',
    largeMs: 'ms at 10 n',
    cpuGrowth: 'times',
    smallKb: 'kB',
    largeKb: 'kB at 10 n',
    memoryGrowth: 'times',
    ms: 'wall ms',
  },
  cases: ([size]) => [
    ...Object.entries(SIZES).map(([scene, own]) => ({ scene, name: 'inline', size: size ?? own })),
    ...RACES.flatMap(([scene, peer, own]) =>
      ['tickwright', peer].map((name) => ({ scene, name, size: size ?? own })),
    ),
  ],
  measure: async (tab, trial) =>
    trial.scene in SIZES
      ? measureShape(tab, trial)
      : { ms: await tab.probe('growth')('race', trial.scene, trial.name, trial.size) },
  compare: (rows) =>
    rows.map((row) => ({
      ...row,
      cpuGrowth: ratio(row.largeMs, row.smallMs),
      memoryGrowth: ratio(row.largeKb, Math.max(row.smallKb, LEAST_BYTES / 1000)),
    })),
  targets(rows) {
    const of = (scene, name, key) =>
      rows.find((row) => row.scene === scene && row.name === name)?.[key] ?? NaN;
    return [
      ...Object.keys(SIZES).flatMap((scene) => [
        atMost(`${scene}: CPU time at 10 n`, of(scene, 'inline', 'cpuGrowth'), MOST_GROWTH),
        atMost(`${scene}: memory at 10 n`, of(scene, 'inline', 'memoryGrowth'), MOST_GROWTH),
      ]),
      ...RACES.map(([scene, peer, , what, most]) =>
        atMost(what, ratio(of(scene, 'tickwright', 'ms'), of(scene, peer, 'ms')), most),
      ),
    ];
  },
};
