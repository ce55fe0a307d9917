import type { Playback } from 'tickwright';
import { addBox, placeOf } from '../box.js';
import { meter, passFrames, sleep } from '../meter.js';
import { planMotion, type MotionPlan } from '../motion-plan.js';
import { pick } from '../trial.js';

/** Starts every box, and resolves when the library says that they run. */
type Start = () => unknown;

const SHORTEST_SECONDS = 10;
/** The exact cubic-bezier form of quadOut. */
const QUAD_OUT = [1 / 3, 2 / 3, 2 / 3, 1] as const;

let boxes: HTMLElement[] = [];
let places: string[] = [];
let playbacks: Playback[] = [];
let startAll: Start;

const contenders: Record<string, (plan: MotionPlan) => Promise<Start>> = {
  async tickwright(plan) {
    const { runPlanned, warmRuntime } = await import('../tickwright.js');
    const runtime = await warmRuntime();
    return () => {
      playbacks = boxes.map((box, i) => runPlanned(runtime, box, plan, i));
      return Promise.all(playbacks.map((playback) => playback.ready));
    };
  },

  async gsap({ to, seconds }) {
    const { gsap } = await import('gsap');
    return () =>
      boxes.forEach((box, i) =>
        gsap.to(box, { ...to[i], duration: seconds[i], ease: 'power1.out' }),
      );
  },

  async motion({ to, seconds }) {
    const { animate } = await import('motion');
    return () =>
      boxes.forEach((box, i) => {
        const { x, y, rotation } = to[i];
        animate(box, { x, y, rotate: rotation }, { duration: seconds[i], ease: QUAD_OUT });
      });
  },
};

export async function prepare(contender: string, count: number): Promise<void> {
  const plan = planMotion(count, SHORTEST_SECONDS);
  // Short trips keep every box inside the viewport, where the browser cannot skip it.
  plan.to = plan.to.map(({ x, y, rotation }) => ({ x: x / 10, y: y / 10, rotation }));
  boxes = plan.from.map(({ x, y }) => addBox(x * 5, y * 3, 12));
  startAll = await pick(contenders, contender)(plan);
  places = boxes.map(placeOf);
  await passFrames(3);
}

export async function start(): Promise<void> {
  await startAll();
  await passFrames(3);
}

/** Waits with no animation frame of its own, and returns how many the library asked for. */
export async function rest(seconds: number): Promise<number> {
  const before = meter.framesRequested;
  await sleep(seconds * 1000);
  return meter.framesRequested - before;
}

/** Throws unless every box has moved since the last look. */
export function verify(): void {
  const before = places;
  places = boxes.map(placeOf);
  const still = places.filter((place, i) => place === before[i]).length;
  if (still > 0) throw new Error(`${still} of ${boxes.length} elements did not move.`);
}

export function routes(): string {
  return [...new Set(playbacks.map((playback) => playback.route))].join('+');
}
