import {
  bestOf,
  casesOf,
  figure,
  frameColumns,
  measureFrames,
  movedEachFrame,
} from '../driver/frames.mjs';
import { atMost, ratio } from '../driver/report.mjs';

const SCENES = ['lines', 'curves'];
const PEERS = ['gsap', 'gsap-indexed'];

export const svg = {
  title: 'One path morphs into another, beside MorphSVG',
  sizes: [2000],
  rounds: 5,
  smokeSizes: [40],
  columns: { scene: 'scene', name: 'contender', size: 'points', ...frameColumns },
  cases: (sizes) =>
    SCENES.flatMap((scene) =>
      casesOf([...PEERS, 'tickwright'], sizes).map((trial) => ({ scene, ...trial })),
    ),
  measure: (tab, trial) => measureFrames(tab, `svg-${trial.scene}`, trial),
  targets: (all, [size]) => [
    ...SCENES.flatMap((scene) => {
      const rows = all.filter((row) => row.scene === scene);
      const times = (key, peers) =>
        ratio(figure(rows, 'tickwright', size, key), bestOf(rows, peers, size, key));
      return [
        atMost(`${scene}: frame, times GSAP's`, times('frameMs', PEERS), 1),
        atMost(`${scene}: whole thread a frame, times GSAP's`, times('threadMs', PEERS), 1),
        atMost(`${scene}: start until moving, times GSAP's`, times('untilMovingMs', ['gsap']), 1),
      ];
    }),
    movedEachFrame(all),
  ],
};
