import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../driver/frames.mjs';
import { atLeast, atMost } from '../driver/report.mjs';
import { changedFrames, framesInBlock, recordScreen } from '../driver/screen.mjs';

const LIBRARIES = ['tickwright', 'gsap', 'motion'];
const FRAME_MS = 1000 / 60;
const HELD_BACK_MS = 3000;
/** The worker's file, and the part of the page's code that is fetched beside it. */
const LATE_FILES = /\/assets\/(entry|loaded-late)-/;

async function inBlock({ cdp, call, smoke }) {
  const frames = await recordScreen(cdp);
  await sleep(100);
  const block = (ms) => call('slideAndBlock', ms);
  return { screenFrames: await framesInBlock(frames, smoke ? 200 : 1000, block) };
}

async function afterPress({ cdp, page, call }, tries) {
  const frames = await recordScreen(cdp);
  const waits = [];
  await page.mouse.move(200, 20);
  for (let attempt = 0; attempt < tries; attempt++) {
    await call('slideOnPress');
    // Presses fall evenly within a frame.
    await sleep(100 + (attempt * FRAME_MS) / tries);
    await page.mouse.down();
    await sleep(300);
    await page.mouse.up();
    const pressedAt = await call('endPress');
    const [first] = changedFrames(frames, pressedAt);
    if (!first) throw new Error('The press moved nothing.');
    waits.push(first.at - pressedAt);
  }
  return { pressMs: median(waits) };
}

const chain =
  (kind) =>
  ({ call, smoke }) =>
    call('chain', kind, smoke ? 3 : 20);
const retarget =
  (kind) =>
  async ({ call, smoke }) => ({ reached: await call('retarget', kind, smoke ? 6 : 60) });

/** A page is cold only once, so the cold press has one try a round. */
const SCENES = {
  'block-warm': inBlock,
  'block-cold': inBlock,
  'press-warm': (tab) => afterPress(tab, tab.smoke ? 1 : 5),
  'press-cold': (tab) => afterPress(tab, 1),
  'next-frame': async ({ call, smoke }) => ({
    lateStarts: await call('countLateStarts', smoke ? 2 : 10),
  }),
  'chain-object': chain('object'),
  'chain-element': chain('element'),
  'retarget-object': retarget('object'),
  'retarget-element': retarget('element'),
  scrub: async ({ call, smoke }) => ({
    staleFrames: await call('countStaleFrames', smoke ? 6 : 60),
  }),
};

const contendersIn = (scene) =>
  /^(block|press)/.test(scene) ? [...LIBRARIES, 'native'] : LIBRARIES;

function targetsOn(rows, isolated) {
  const find = (scene, name, key) =>
    rows.find(
      (row) => row.scene === scene && row.name === name && (row.isolated ?? isolated) === isolated,
    )?.[key] ?? NaN;
  const ours = (scene, key) => find(scene, 'tickwright', key);
  const label = (scene, what) => `${isolated ? 'isolated' : 'not isolated'}, ${scene}: ${what}`;
  const scenesOf = (kind) => Object.keys(SCENES).filter((scene) => scene.startsWith(kind));
  return [
    ...scenesOf('block').map((scene) =>
      atLeast(label(scene, 'frames'), ours(scene, 'screenFrames'), 55),
    ),
    ...scenesOf('press').map((scene) => {
      const frames = (ours(scene, 'pressMs') - find(scene, 'native', 'pressMs')) / FRAME_MS;
      return atMost(label(scene, 'frames after element.animate'), frames, 1);
    }),
    atMost(label('next-frame', 'late starts'), ours('next-frame', 'lateStarts'), 0),
    ...scenesOf('chain').flatMap((scene) => [
      atMost(label(scene, '% off its length'), Math.abs(ours(scene, 'overPercent')), 2),
      atMost(label(scene, 'still frames'), ours(scene, 'stillFrames'), 0),
    ]),
    ...scenesOf('retarget').map((scene) => {
      const off = Math.abs(ours(scene, 'reached') / find(scene, 'gsap', 'reached') - 1);
      return atMost(label(scene, "% off GSAP's value"), off * 100, 5);
    }),
    atMost(label('scrub', 'stale frames'), ours('scrub', 'staleFrames'), 0),
  ];
}

export const edges = {
  title: 'Starting, chaining, retargeting and scrubbing',
  viewport: { width: 320, height: 160 },
  rounds: 5,
  columns: {
    scene: 'scene',
    name: 'contender',
    page: 'page',
    screenFrames: 'frames',
    pressMs: 'ms',
    lateStarts: 'late',
    overPercent: '% over',
    stillFrames: 'still',
    reached: 'reached',
    staleFrames: 'stale',
  },
  // Isolation changes our transport, and nothing for the others.
  cases: () =>
    Object.keys(SCENES).flatMap((scene) =>
      contendersIn(scene).flatMap((name) =>
        name === 'tickwright'
          ? [true, false].map((isolated) => ({ scene, name, isolated }))
          : { scene, name },
      ),
    ),
  async measure(tab, { name, scene }) {
    const call = tab.probe('edges');
    const isCold = scene.endsWith('cold');
    let heldBack = 0;
    if (isCold) {
      await tab.page.route(LATE_FILES, async (route) => {
        heldBack++;
        await sleep(HELD_BACK_MS, undefined, { ref: false });
        // The page has usually closed by now.
        await route.continue().catch(() => {});
      });
    }
    await call('prepare', name, !isCold);
    const figures = await SCENES[scene]({ ...tab, call });
    if (isCold && name === 'tickwright' && heldBack < 2)
      throw new Error('The worker was not held back.');
    return figures;
  },
  tabulate: (rows) =>
    rows.map((row) => ({ ...row, page: row.isolated === false ? 'not isolated' : 'isolated' })),
  targets: (rows) => [true, false].flatMap((isolated) => targetsOn(rows, isolated)),
};
