import { setTimeout as sleep } from 'node:timers/promises';
import { atLeast } from '../driver/report.mjs';
import { framesInBlock, recordScreen } from '../driver/screen.mjs';
import { blocked } from './blocked.mjs';

const LIBRARIES = ['tickwright', 'gsap', 'motion', 'anime'];
/** Each scene, with the frames that it should show. The reveal comes into view half-way through the block. */
const SCENES = { arc: 55, easings: 55, pinned: 55, reveal: 15, layout: 55, fling: 55 };

/** Starts a scroll of two seconds, which the browser carries on by itself. */
async function startScrolling(cdp) {
  const at = { x: 600, y: 150 };
  const gesture = { ...at, yDistance: -800, speed: 400, gestureSourceType: 'mouse' };
  cdp.send('Input.synthesizeScrollGesture', gesture).catch(() => {});
  await sleep(100);
  // On a page with a scroll timeline, the gesture often stalls until a wheel event frees it.
  await cdp.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, deltaX: 0, deltaY: 1 });
}

async function fling(cdp) {
  const send = (type, x) =>
    cdp.send('Input.dispatchMouseEvent', {
      type,
      x,
      y: 82,
      button: 'left',
      buttons: 1,
      clickCount: 1,
    });
  await send('mousePressed', 22);
  for (let step = 1; step <= 6; step++) await send('mouseMoved', 22 + 22 * step);
  await send('mouseReleased', 154);
}

export const interaction = {
  title:
    'Scrolling, layout and a fling: distinct screen frames in one second of blocked main thread',
  viewport: { width: 640, height: 160 },
  rounds: 3,
  columns: blocked.columns,
  cases: () => Object.keys(SCENES).flatMap((scene) => LIBRARIES.map((name) => ({ name, scene }))),
  async measure({ cdp, probe, smoke }, { name, scene }) {
    const call = probe('interaction');
    const frames = await recordScreen(cdp);
    await call('show', name, scene);
    if (scene === 'fling') await fling(cdp);
    else if (scene !== 'layout') await startScrolling(cdp);
    const block = (ms) => call('checkAndBlock', scene, ms);
    const screenFrames = await framesInBlock(
      frames,
      smoke && scene !== 'reveal' ? 200 : 1000,
      block,
    );
    if (scene === 'reveal') await call('checkRevealed');
    return { screenFrames };
  },
  tabulate: blocked.tabulate,
  targets: (rows) =>
    Object.entries(SCENES).map(([scene, least]) => {
      const ours = rows.find((row) => row.name === 'tickwright' && row.scene === scene);
      return atLeast(`${scene}: frames`, ours?.screenFrames ?? NaN, least);
    }),
};
