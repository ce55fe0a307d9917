import { addBox } from '../box.js';
import type { Mover } from '../edges/mover.js';
import { beforePaint, nextFrame, passFrames, sleep } from '../meter.js';
import { spread } from '../motion-plan.js';
import { pick } from '../trial.js';
import { block } from './blocked.js';

const libraries = import.meta.glob<Mover>('../edges/libraries/*.ts', { import: 'mover' });

const DISTANCE = 260;
const LINK_SECONDS = 0.11;

let mover: Mover;
let box: HTMLElement;

const xOf = (target: object): number =>
  target === box ? new DOMMatrix(getComputedStyle(box).transform).e : (target as { x: number }).x;
const targetOf = (kind: string): object => (kind === 'element' ? box : { x: 0 });

/** Loads a library. A warm one has already run something on an element and on an object, and is idle again. */
export async function prepare(library: string, warm: boolean): Promise<void> {
  mover = await pick(libraries, `../edges/libraries/${library}.ts`)();
  box = addBox(10, 70, 24);
  if (warm) {
    const other = addBox(10, 10, 24);
    const takeBack = mover.slide(other, 20, 1);
    await (library === 'native' ? passFrames(6) : mover.moveTo({ x: 0 }, 1, 0.1));
    takeBack();
    other.remove();
  }
  await sleep(100);
}

/** Starts the box, lets exactly one frame be rendered, and blocks. */
export async function slideAndBlock(ms: number): Promise<{ from: number }> {
  mover.slide(box, DISTANCE, 3);
  await nextFrame();
  // A message that is posted in a frame's callback is the first task after that frame.
  await new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  return block(ms);
}

let press: Promise<{ at: number; takeBack: () => void }>;

export function slideOnPress(): void {
  press = new Promise((resolve) => {
    const onPress = ({ timeStamp }: Event): void => {
      const at = Date.now() - (performance.now() - timeStamp);
      resolve({ at, takeBack: mover.slide(box, DISTANCE, 1) });
    };
    addEventListener('pointerdown', onPress, { once: true });
  });
}

/** Puts the box back, and returns when the press was, in ms since the epoch. */
export async function endPress(): Promise<number> {
  const { at, takeBack } = await press;
  takeBack();
  await passFrames(6);
  return at;
}

/** How many of some runs on an object, each started between two frames, were still in the next frame. */
export async function countLateStarts(tries: number): Promise<number> {
  let late = 0;
  for (let attempt = 0; attempt < tries; attempt++) {
    // The wait is long enough for a library to fall idle, and ends anywhere within a frame.
    await sleep(120 + spread(attempt, 0) * 17);
    const target = { x: 0 };
    const done = mover.moveTo(target, 100, 0.1);
    await nextFrame();
    await beforePaint();
    late += Number(target.x === 0);
    await done;
  }
  return late;
}

/** Awaits one run after another. A frame is still if it shows what the one before it did. */
export async function chain(
  kind: string,
  links: number,
): Promise<{ overPercent: number; stillFrames: number }> {
  const target = targetOf(kind);
  const shown: number[] = [];
  let isOver = false;
  async function watchFrames(): Promise<void> {
    for (await nextFrame(); !isOver; await nextFrame()) {
      await beforePaint();
      if (!isOver) shown.push(xOf(target));
    }
  }
  const watching = watchFrames();
  const began = performance.now();
  for (let link = 1; link <= links; link++) await mover.moveTo(target, link * 11, LINK_SECONDS);
  const seconds = (performance.now() - began) / 1000;
  isOver = true;
  await watching;
  if (Math.abs(xOf(target) - links * 11) > 0.5) throw new Error('The chain did not arrive.');
  return {
    overPercent: (seconds / (links * LINK_SECONDS) - 1) * 100,
    stillFrames: shown.filter((x, index) => x === shown[index - 1]).length,
  };
}

/** Starts the same half-second move to 100 anew on each frame, and returns how far it has got in the last. */
export async function retarget(kind: string, frames: number): Promise<number> {
  const target = targetOf(kind);
  for (let frame = 0; frame < frames; frame++) {
    await nextFrame();
    void mover.moveTo(target, 100, 0.5);
  }
  await nextFrame();
  await beforePaint();
  return xOf(target);
}

/** Scrolls on each frame, seeks in the scroll handler, and counts the frames that show another place. */
export async function countStaleFrames(frames: number): Promise<number> {
  const seek = mover.scrubber(box, [60, 120, 180, 240], 2);
  const scroller = addBox(0, 0, 40);
  scroller.style.overflow = 'auto';
  scroller.appendChild(document.createElement('div')).style.height = '280px';
  let wanted = 0;
  scroller.addEventListener('scroll', () => {
    wanted = scroller.scrollTop;
    seek(wanted / 120);
  });
  await sleep(100);
  let stale = 0;
  for (let frame = 1; frame <= frames; frame++) {
    // The scroll turns round half-way, so that seeks go both ways.
    scroller.scrollTop = 5 * Math.min(frame, frames + 2 - frame);
    await nextFrame();
    await beforePaint();
    stale += Number(Math.abs(xOf(box) - wanted) > 0.5);
  }
  if (!wanted) throw new Error('Nothing scrolled.');
  return stale;
}
