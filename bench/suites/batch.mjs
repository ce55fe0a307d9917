import {
  casesOf,
  figure,
  frameColumns,
  holds60Hz,
  measureFrames,
  movedEachFrame,
  withLead,
} from '../driver/frames.mjs';
import { atLeast, ratio } from '../driver/report.mjs';

export const batch = {
  title: 'Batch rows, each with its own goals and duration, without end',
  sizes: [100_000, 500_000, 1_000_000],
  rounds: 3,
  smokeSizes: [1000, 2000, 4000],
  columns: {
    name: 'contender',
    size: 'rows',
    lead: 'x GSAP',
    ...frameColumns,
    overBare: 'tick x bare',
  },
  cases: (sizes) => [
    ...casesOf(
      ['gsap', 'staggered'],
      sizes.slice(0, 1).filter((size) => size <= 100_000),
    ),
    ...casesOf(['batch', 'bare'], sizes),
  ],
  // Rows begin to turn round after a second, and the timed frames must include that work.
  measure: (tab, trial) => measureFrames(tab, 'batch', trial, { warmSeconds: 1.5, seconds: 3 }),
  compare: (rows) =>
    withLead(rows, ['gsap']).map((row) => ({
      ...row,
      overBare: ratio(row.tickMs, figure(rows, 'bare', row.size, 'tickMs')),
    })),
  targets: (rows, sizes) => [
    ...['batch', 'staggered'].map((name) =>
      atLeast(
        `${sizes[0]}, ${name}: frame, times faster than GSAP on objects`,
        figure(rows, name, sizes[0], 'lead'),
        40,
      ),
    ),
    ...sizes.flatMap((size) => holds60Hz(rows, 'batch', size)),
    movedEachFrame(rows),
  ],
};
