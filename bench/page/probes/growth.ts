import { createRuntime, delay, moveBy, type Runtime } from 'tickwright';
import { ENTRY_GAP, ENTRY_SECONDS, actionShapes, timelineOn } from '../growth/actions.js';
import { elementShapes, moveAndFade } from '../growth/elements.js';
import { runShapes } from '../growth/runs.js';
import { boxes, check, points, type Act } from '../growth/shape.js';
import { passFrames } from '../meter.js';
import { warmRuntime } from '../tickwright.js';
import { pick } from '../trial.js';

const shapes = { ...runShapes, ...actionShapes, ...elementShapes };

let runtime: Runtime | undefined;
let prepared: Act | undefined;

/** Lets go of the last job, and starts an engine on this thread, where one counter has all the work. */
export async function reset(name: string): Promise<void> {
  const { options } = pick(shapes, name);
  runtime?.dispose();
  prepared = undefined;
  document.body.replaceChildren();
  runtime = createRuntime({ ...options, transport: 'inline' });
  await (options?.clock ? runtime.step() : runtime.play(delay(0)).finished);
  await passFrames(2);
}

export async function prepare(name: string, size: number): Promise<void> {
  prepared = await pick(shapes, name).prepare(runtime!, size);
  await passFrames(1);
}

export async function act(): Promise<void> {
  await prepared!();
}

/** Takes a timeline to its start or its end, and resolves once its targets show that. */
type Seek = (part: 0 | 1) => unknown;

async function seekOfTickwright(size: number): Promise<Seek> {
  const own = await warmRuntime();
  const targets = points(size);
  let last = 0;
  let onWrite = (): void => {};
  Object.defineProperty(targets[size - 1], 'x', {
    get: () => last,
    set(value: number) {
      if (value !== last) onWrite();
      last = value;
    },
  });
  const playback = own.play(timelineOn(targets), { paused: true, keep: true });
  await own.run({ x: 0 }, moveBy(0.03, { x: 1 })).finished;
  return async (part) => {
    playback.seek(part * playback.duration);
    await new Promise<void>((resolve) => (onWrite = resolve));
    check('x', targets[size - 2].x, 100 * part);
  };
}

async function seekOfGsap(size: number): Promise<Seek> {
  const { gsap } = await import('gsap');
  const targets = points(size);
  const timeline = gsap.timeline({ paused: true });
  const slide = { x: 100, duration: ENTRY_SECONDS, ease: 'none' };
  targets.forEach((target, index) => timeline.to(target, { ...slide }, index * ENTRY_GAP));
  return (part) => {
    timeline.seek(part * timeline.duration());
    check('x', targets[size - 2].x, 100 * part);
  };
}

/** Prepares the seek to the end that comes after some round trips. */
const seekAfter =
  (trips: number, seekOf: (size: number) => Promise<Seek>) => async (size: number) => {
    const seek = await seekOf(size);
    for (let count = 0; count < 2 * trips; count++) {
      await seek(count % 2 ? 0 : 1);
      await passFrames(2);
    }
    return () => seek(1);
  };

/** By scene and contender, what prepares a call that is timed beside a peer's. */
const races: Record<string, (size: number) => Promise<Act>> = {
  'first-seek tickwright': seekAfter(0, seekOfTickwright),
  'first-seek gsap': seekAfter(0, seekOfGsap),
  'later-seek tickwright': seekAfter(5, seekOfTickwright),
  'later-seek gsap': seekAfter(5, seekOfGsap),

  async 'ready tickwright'(size) {
    const own = await warmRuntime();
    const elements = boxes(size);
    return () => own.run(elements, moveAndFade).ready;
  },

  async 'ready native'(size) {
    const elements = boxes(size);
    const end = { transform: 'translate(100px, 0px)', opacity: 0.2 };
    return async () => {
      const animations = elements.map((each) => each.animate(end, { duration: 20_000 }));
      await Promise.all(animations.map(({ ready }) => ready));
      await new Promise((resolve) => setTimeout(resolve));
    };
  },
};

/** The milliseconds from a call until its result is there, with a real worker. */
export async function race(scene: string, contender: string, size: number): Promise<number> {
  const call = await pick(races, `${scene} ${contender}`)(size);
  await passFrames(3);
  const began = performance.now();
  await call();
  return performance.now() - began;
}
