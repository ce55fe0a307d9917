import {
  casesOf,
  figure,
  frameColumns,
  holds60Hz,
  measureFrames,
  movedEachFrame,
  withLead,
} from '../driver/frames.mjs';
import { atLeast } from '../driver/report.mjs';

const PEERS = ['gsap', 'gsap-eases'];

export const tree = {
  title: 'An endless, staggered sequence: eased move, turn with fade, bezier',
  sizes: [50_000],
  smokeSizes: [500],
  columns: { name: 'contender', size: 'nodes', lead: 'x peer', ...frameColumns },
  cases: (sizes) => casesOf([...PEERS, 'shared'], sizes),
  // GSAP sets a tween up when it first plays, so the warm-up outlasts the last node's first lap.
  async measure(tab, trial) {
    const figures = await measureFrames(tab, 'tree', trial, { warmSeconds: 2.5, seconds: 2 });
    // The wait until everything moves is the stagger here, and no cost of starting.
    return { ...figures, untilMovingMs: undefined };
  },
  compare: (rows) => withLead(rows, PEERS),
  targets: (rows, [size]) => [
    atLeast(
      'frame, times faster than the faster GSAP timeline',
      figure(rows, 'shared', size, 'lead'),
      8,
    ),
    ...holds60Hz(rows, 'shared', size),
    movedEachFrame(rows),
  ],
};
