import { setTimeout as sleep } from 'node:timers/promises';
import { atLeast } from '../driver/report.mjs';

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
];
const CANVAS_SCENES = ['logic-on-page', 'logic-in-worker'];
/** Frames that the page made before the block are still on their way to the screen for a while. */
const DRAIN_MS = 120;
const DELIVERY_MS = 60;

/** Returns the list that screen frames will be added to as they come. */
async function recordScreen(cdp) {
  const frames = [];
  cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    frames.push({ picture: data, at: metadata.timestamp * 1000 });
    // Frames keep coming while the page closes, when there is nobody left to answer.
    cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await cdp.send('Page.startScreencast', { format: 'png', everyNthFrame: 1 });
  return frames;
}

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
    const { from } = await call('block', DRAIN_MS + windowMs);
    await sleep(DELIVERY_MS);
    if (!frames.some(({ at }) => at < from)) throw new Error('The screen was not being recorded.');
    const inWindow = ({ at }) => at >= from + DRAIN_MS && at < from + DRAIN_MS + windowMs;
    const distinct = frames.filter(
      (frame, i) => inWindow(frame) && frame.picture !== frames[i - 1]?.picture,
    );
    return { screenFrames: (distinct.length * 1000) / windowMs };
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
