import { frameColumns, measureFrames } from '../driver/frames.mjs';
import { above, atLeast, atMost, ratio } from '../driver/report.mjs';

/** Each scene's rows alive, as a part of the suite's size. */
const SCENES = { sparks: 1, bullets: 0.03, chase: 0.05 };
/** GSAP cannot keep up with more sparks than this. */
const MOST_FOR_GSAP = 20_000;

export const game = {
  title: 'Pools: sparks from an emitter, bullets emitted by the page, and rows that chase',
  sizes: [200_000],
  smokeSizes: [4000],
  rounds: 3,
  columns: { scene: 'scene', name: 'contender', size: 'alive', lead: 'x loop', ...frameColumns },
  cases: ([most]) =>
    Object.entries(SCENES).flatMap(([scene, part]) =>
      ['shared', 'message', ...(scene === 'bullets' ? ['emitter'] : []), 'loop', 'gsap'].map(
        (name) => ({
          scene,
          name,
          size: Math.min(most * part, name === 'gsap' ? MOST_FOR_GSAP : Infinity),
        }),
      ),
    ),
  // The number alive is steady once the longest life has passed, so a smoke run cannot shorten that wait.
  measure: (tab, { scene, name, size }) =>
    measureFrames(
      tab,
      'game',
      { name: `${name} ${scene}`, size },
      {
        warmSeconds: (scene === 'chase' ? 1 : 3) * (tab.smoke ? 3 : 1),
        seconds: 3,
      },
    ),
  compare: (rows) =>
    rows.map((row) => {
      const loop = rows.find(({ scene, name }) => scene === row.scene && name === 'loop');
      return { ...row, lead: loop?.size === row.size ? ratio(loop.frameMs, row.frameMs) : NaN };
    }),
  targets(rows) {
    const figure = (scene, key) =>
      rows.find((row) => row.scene === scene && row.name === 'shared')?.[key] ?? NaN;
    return [
      above('sparks: frame, times less than the loop', figure('sparks', 'lead'), 1),
      atLeast('bullets: frame, times less than the loop', figure('bullets', 'lead'), 1),
      ...['sparks', 'chase'].flatMap((scene) => [
        atMost(`${scene}: dropped ticks`, figure(scene, 'droppedTicks'), 0),
        atLeast(`${scene}: ticks a second`, figure(scene, 'ticksPerSecond'), 59),
      ]),
    ];
  },
};
