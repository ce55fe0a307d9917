import {
  casesOf,
  figure,
  frameColumns,
  measureFrames,
  movedEachFrame,
  withLead,
} from '../driver/frames.mjs';
import { above, atMost, ratio } from '../driver/report.mjs';

function rendererSuite({ scene, title, rivals }) {
  return {
    title,
    sizes: [10_000],
    rounds: 5,
    smokeSizes: [500],
    columns: { name: 'contender', size: 'nodes', lead: 'x GSAP', ...frameColumns },
    cases: (sizes) => casesOf(['gsap', ...rivals, 'shared', 'bare'], sizes),
    measure: (tab, trial) => measureFrames(tab, scene, trial, { warmSeconds: 1, seconds: 2 }),
    compare: (rows) => withLead(rows, ['gsap']),
    targets(rows, [size]) {
      const frameMs = (name) => figure(rows, name, size, 'frameMs');
      const lead = (peer) => ratio(frameMs(peer), frameMs('shared'));
      return [
        atMost('frame, times the bare loop', ratio(frameMs('shared'), frameMs('bare')), 1.2),
        ...['gsap', ...rivals].map((rival) =>
          above(`frame, times faster than ${rival}`, lead(rival), 1),
        ),
        movedEachFrame(rows),
      ];
    },
  };
}

export const pixi = rendererSuite({
  scene: 'pixi',
  title: 'Position and rotation of PixiJS sprites',
  rivals: ['pixijs-actions'],
});

export const three = rendererSuite({
  scene: 'three',
  title: 'Position and rotation of three.js objects',
  rivals: [],
});
