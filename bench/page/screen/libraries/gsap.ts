import { gsap } from 'gsap';
import { MotionPathPlugin } from 'gsap/MotionPathPlugin';
import { sleep } from '../../meter.js';
import * as scene from '../scenes.js';

gsap.registerPlugin(MotionPathPlugin);
gsap.defaults({ duration: scene.SECONDS, ease: 'none' });

function across(box: HTMLElement): void {
  gsap.to(box, { x: scene.DISTANCE, ease: 'power1.out' });
}

function bounce(box: HTMLElement, repeat: number): void {
  gsap.to(box, {
    y: -scene.HEIGHT,
    duration: scene.BOUNCE_SECONDS,
    ease: 'power1.out',
    yoyo: true,
    repeat,
  });
}

export const scenes: scene.Scenes = {
  tween: across,
  bezier: (box) => void gsap.to(box, { motionPath: scene.CURVE_PATH }),
  jumps(box) {
    gsap.to(box, { x: scene.DISTANCE });
    bounce(box, scene.JUMPS * 2 - 1);
  },
  stacked(box) {
    across(box);
    bounce(box, -1);
  },
  sequence(box) {
    const steps = gsap.timeline();
    for (const stop of scene.STOPS) {
      steps.to(box, { ...stop, duration: scene.STEP_SECONDS }).call(scene.countCall);
    }
  },
  drift: (box) =>
    void gsap.to(box, { x: '+=40', duration: scene.STEP_SECONDS, repeat: -1, repeatRefresh: true }),
  async retarget(box) {
    across(box);
    await sleep(scene.RETARGET_AFTER_MS);
    gsap.to(box, { x: 200, y: scene.HEIGHT, ease: 'power1.out', overwrite: true });
  },
  // GSAP has no spring; its elastic ease stands in.
  spring: (box) => void gsap.to(box, { x: 200, ease: 'elastic.out(1, 1)' }),
  path: (box) => void gsap.to(box, { motionPath: scene.PATH }),
  timeline(box) {
    const steps = gsap.timeline();
    for (const stop of scene.STOPS) steps.to(box, { ...stop, duration: scene.STEP_SECONDS });
    steps.to(box, { rotation: 180 }, 0);
  },
  colour: (box) => void gsap.to(box, { backgroundColor: scene.COLOUR }),
  wipe: (box) =>
    void gsap.fromTo(scene.widened(box), { clipPath: scene.WIPE[0] }, { clipPath: scene.WIPE[1] }),
  filter: (box) => void gsap.fromTo(box, { filter: scene.FILTER[0] }, { filter: scene.FILTER[1] }),
};
