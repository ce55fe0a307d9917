import {
  bestOf,
  casesOf,
  figure,
  frameColumns,
  measureFrames,
  median,
  movedEachFrame,
  withLead,
} from '../driver/frames.mjs';
import { atLeast, atMost, ratio } from '../driver/report.mjs';

const PEERS = ['gsap', 'anime', 'motion', 'tweenjs'];
const TRANSPORTS = ['shared', 'message', 'inline'];
/** Timers, timestamps and the harness's own wait allocate a little, whatever the node count. */
const FIXED_BYTES = 2048;

async function measureFirstChange({ probe, smoke }, name) {
  const counts = await probe('latency')('framesToFirstChange', name, smoke ? 3 : 15);
  return { firstChange: median(counts), latestFirstChange: Math.max(...counts) };
}

function targetsAt(rows, size) {
  const ours = (key) => figure(rows, 'shared', size, key);
  const lead = (key) => ratio(bestOf(rows, PEERS, size, key), ours(key));
  const overBare = ratio(ours('tickMs'), figure(rows, 'bare', size, 'tickMs'));
  return [
    atLeast(
      `${size}: frame, times faster than the fastest peer`,
      lead('frameMs'),
      size < 100_000 ? 8 : 12,
    ),
    atLeast(
      `${size}: start until moving, times faster than the fastest peer`,
      lead('untilMovingMs'),
      1,
    ),
    atMost(`${size}: tick, times the bare loop`, overBare, 4),
    atMost(`${size}: dropped ticks`, ours('droppedTicks'), 0),
    atMost(`${size}: bytes allocated a frame`, ours('frameBytes'), FIXED_BYTES),
    atMost(`${size}: bytes allocated a tick`, ours('tickBytes'), FIXED_BYTES),
  ];
}

function scaling(rows, [small, large]) {
  return ['frameMs', 'tickMs', 'startMs'].map((key) => {
    const growth = ratio(figure(rows, 'shared', large, key), figure(rows, 'shared', small, key));
    return atMost(`${frameColumns[key]} at ten times the nodes, times`, growth, 12);
  });
}

export const objects = {
  title: 'Plain objects, each with its own eased action on x, y and rotation',
  sizes: [10_000, 100_000],
  rounds: 3,
  smokeSizes: [100, 1000],
  columns: {
    name: 'contender',
    size: 'nodes',
    lead: 'x peer',
    ...frameColumns,
    frameBytes: 'B/frame',
    tickBytes: 'B/tick',
    firstChange: 'first change',
    latestFirstChange: 'worst',
  },
  // The case of one node is the wait for the first change.
  cases: (sizes) => [
    ...casesOf([...PEERS, ...TRANSPORTS, 'bare'], sizes),
    ...casesOf(TRANSPORTS, [1]),
  ],
  measure(tab, trial) {
    if (trial.size === 1) return measureFirstChange(tab, trial.name);
    const withAllocation = ['shared', 'message', 'bare'].includes(trial.name);
    return measureFrames(tab, 'objects', trial, { withAllocation });
  },
  compare: (rows) => withLead(rows, PEERS),
  targets: (rows, sizes) => [
    ...sizes.flatMap((size) => targetsAt(rows, size)),
    ...scaling(rows, sizes),
    ...TRANSPORTS.map((name) =>
      atMost(
        `${name}: frames until the first change, at worst`,
        figure(rows, name, 1, 'latestFirstChange'),
        3,
      ),
    ),
    movedEachFrame(rows),
  ],
};
