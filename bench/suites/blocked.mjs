import { atLeast } from '../driver/report.mjs';
import { framesInBlock, recordScreen } from '../driver/screen.mjs';

const LIBRARIES = ['tickwright', 'gsap', 'motion', 'anime'];
const ELEMENT_SCENES = [
  'tween',
  'bezier',
  'jumps',
  'stacked',
  'sequence',
  'drift',
  'retarget',
  'spring',
  'path',
  'timeline',
  'colour',
  'wipe',
  'filter',
];
const CANVAS_SCENES = ['logic-on-page', 'logic-in-worker', 'emitter'];

export const blocked = {
  title: 'Distinct screen frames in one second of blocked main thread',
  viewport: { width: 320, height: 160 },
  columns: { scene: 'scene', ...Object.fromEntries(LIBRARIES.map((name) => [name, name])) },
  cases: () => [
    ...ELEMENT_SCENES.flatMap((scene) => LIBRARIES.map((name) => ({ name, scene }))),
    ...CANVAS_SCENES.map((scene) => ({ name: 'tickwright', scene })),
  ],
  async measure({ cdp, probe, smoke }, { name, scene }) {
    const call = probe('blocked');
    const windowMs = smoke ? 200 : 1000;
    const frames = await recordScreen(cdp);
    await (CANVAS_SCENES.includes(scene) ? call('showCanvas', scene) : call('show', name, scene));
    return { screenFrames: await framesInBlock(frames, windowMs, (ms) => call('block', ms)) };
  },
  tabulate: (rows) =>
    [...new Set(rows.map((row) => row.scene))].map((scene) => ({
      scene,
      ...Object.fromEntries(
        rows.filter((row) => row.scene === scene).map((row) => [row.name, row.screenFrames]),
      ),
    })),
  targets: (rows) =>
    [...ELEMENT_SCENES, ...CANVAS_SCENES].map((scene) => {
      const ours = rows.find((row) => row.name === 'tickwright' && row.scene === scene);
      return atLeast(`${scene}: frames`, ours?.screenFrames ?? NaN, 55);
    }),
};
