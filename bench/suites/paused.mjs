import { casesOf, figure, frameColumns, measureFrames, movedEachFrame } from '../driver/frames.mjs';
import { atMost } from '../driver/report.mjs';

/**
 * Both costs are a few steps of the browser's clock, so their difference says more than their
 * ratio. This allows half a nanosecond for each of 100,000 paused nodes: too little to visit them.
 */
const MOST_EXTRA_MS = 0.05;

export const paused = {
  title: '100 moving objects, alone and among paused ones',
  sizes: [100_000],
  smokeSizes: [1000],
  columns: { name: '100 moving', size: 'crowd', ...frameColumns },
  cases: (sizes) => casesOf(['alone', 'among-paused'], sizes),
  measure: (tab, trial) => measureFrames(tab, 'paused', trial, { warmSeconds: 2, seconds: 2 }),
  targets: (rows, [size]) => [
    ...['frameMs', 'tickMs'].map((key) => {
      const extra = figure(rows, 'among-paused', size, key) - figure(rows, 'alone', size, key);
      return atMost(`${frameColumns[key]} added by the paused nodes`, extra, MOST_EXTRA_MS);
    }),
    movedEachFrame(rows),
  ],
};
