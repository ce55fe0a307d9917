import { animate, arc, type AnimationSequence } from 'motion';
import { sleep } from '../../meter.js';
import * as scene from '../scenes.js';

const steady = { duration: scene.SECONDS, ease: 'linear' } as const;
const eased = { duration: scene.SECONDS, ease: 'easeOut' } as const;
const step = { duration: scene.STEP_SECONDS, ease: 'linear' } as const;

function across(box: HTMLElement): void {
  animate(box, { x: scene.DISTANCE }, eased);
}

function bounce(box: HTMLElement, repeat: number): void {
  animate(
    box,
    { y: -scene.HEIGHT },
    { duration: scene.BOUNCE_SECONDS, ease: 'easeOut', repeatType: 'reverse', repeat },
  );
}

export const scenes: scene.Scenes = {
  tween: across,
  bezier: (box) => void animate(box, { x: scene.DISTANCE, y: 0 }, { ...steady, path: arc() }),
  jumps(box) {
    const y = Array.from({ length: scene.JUMPS * 2 + 1 }, (_, i) => (i % 2) * -scene.HEIGHT);
    const ease = y.slice(1).map((height) => (height ? 'easeOut' : 'easeIn'));
    animate(box, { x: scene.DISTANCE, y }, { ...steady, y: { duration: scene.SECONDS, ease } });
  },
  stacked(box) {
    across(box);
    bounce(box, Infinity);
  },
  sequence(box) {
    const steps: AnimationSequence = [];
    for (const stop of scene.STOPS)
      steps.push([box, stop, step], [scene.countCall, { duration: 0 }]);
    animate(steps);
  },
  // Motion's repeats do not add up, so each lap starts again from 0.
  drift: (box) => void animate(box, { x: 40 }, { ...step, repeat: Infinity }),
  async retarget(box) {
    across(box);
    await sleep(scene.RETARGET_AFTER_MS);
    animate(box, { x: 200, y: scene.HEIGHT }, eased);
  },
  spring: (box) => void animate(box, { x: 200 }, { type: 'spring', ...scene.SPRING }),
  path(box) {
    box.style.offsetPath = `path('${scene.PATH}')`;
    box.style.offsetRotate = '0deg';
    animate(box, { offsetDistance: ['0%', '100%'] }, steady);
  },
  timeline(box) {
    const steps: AnimationSequence = scene.STOPS.map((stop) => [box, stop, step]);
    animate([...steps, [box, { rotate: 180 }, { ...steady, at: 0 }]]);
  },
  colour: (box) => void animate(box, { backgroundColor: scene.COLOUR }, steady),
  wipe: (box) => void animate(scene.widened(box), { clipPath: scene.WIPE }, steady),
  filter: (box) => void animate(box, { filter: scene.FILTER }, steady),
};
