// anime.js advises waapi.animate, on whole CSS properties, for motion that must survive a busy
// thread. Each scene that it can express uses it; paths and timelines need the JavaScript engine.
import { animate, createMotionPath, createTimeline, spring, waapi } from 'animejs';
import { sleep } from '../../meter.js';
import * as scene from '../scenes.js';

const duration = scene.SECONDS * 1000;
const step = { duration: scene.STEP_SECONDS * 1000, ease: 'linear' };

function across(box: HTMLElement, ease = 'outQuad'): void {
  waapi.animate(box, { translate: `${scene.DISTANCE}px 0px`, duration, ease });
}

function bounce(box: HTMLElement, loop: number | true): void {
  waapi.animate(box, {
    transform: `translateY(${-scene.HEIGHT}px)`,
    duration: scene.BOUNCE_SECONDS * 1000,
    ease: 'outQuad',
    alternate: true,
    loop,
  });
}

function follow(box: HTMLElement, data: string): void {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path'));
  path.setAttribute('d', data);
  path.setAttribute('fill', 'none');
  document.body.append(svg);
  const motion = createMotionPath(path);
  if (!motion) throw new Error('anime.js did not accept the path.');
  animate(box, {
    translateX: motion.translateX,
    translateY: motion.translateY,
    duration,
    ease: 'linear',
  });
}

export const scenes: scene.Scenes = {
  tween: (box) => across(box),
  bezier: (box) => follow(box, scene.CURVE_PATH),
  jumps(box) {
    across(box, 'linear');
    bounce(box, scene.JUMPS * 2 - 1);
  },
  stacked(box) {
    across(box);
    bounce(box, true);
  },
  sequence(box) {
    const steps = createTimeline();
    for (const stop of scene.STOPS) steps.add(box, { ...stop, ...step }).call(scene.countCall);
  },
  // Its loops do not add up, so each lap starts again from 0.
  drift: (box) => void waapi.animate(box, { translate: '40px 0px', ...step, loop: true }),
  async retarget(box) {
    across(box);
    await sleep(scene.RETARGET_AFTER_MS);
    waapi.animate(box, { translate: `200px ${scene.HEIGHT}px`, duration, ease: 'outQuad' });
  },
  spring: (box) => void waapi.animate(box, { translate: '200px 0px', ease: spring(scene.SPRING) }),
  path: (box) => follow(box, scene.PATH),
  timeline(box) {
    const steps = createTimeline();
    for (const stop of scene.STOPS) steps.add(box, { ...stop, ...step });
    steps.add(box, { rotate: 180, duration, ease: 'linear' }, 0);
  },
  colour: (box) =>
    void waapi.animate(box, {
      backgroundColor: [box.style.backgroundColor, scene.COLOUR],
      duration,
      ease: 'linear',
    }),
  wipe: (box) =>
    void waapi.animate(scene.widened(box), { clipPath: scene.WIPE, duration, ease: 'linear' }),
  filter: (box) => void waapi.animate(box, { filter: scene.FILTER, duration, ease: 'linear' }),
};
