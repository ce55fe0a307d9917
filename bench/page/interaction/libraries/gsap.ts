import { gsap } from 'gsap';
import { Draggable } from 'gsap/Draggable';
import { Flip } from 'gsap/Flip';
import { InertiaPlugin } from 'gsap/InertiaPlugin';
import { ScrollTrigger } from 'gsap/ScrollTrigger';
import { DISTANCE, HEIGHT, RANGE, SECONDS, open, type Scenes } from '../scenes.js';

gsap.registerPlugin(Draggable, Flip, InertiaPlugin, ScrollTrigger);
gsap.defaults({ duration: 1, ease: 'none' });

export const scenes: Scenes = {
  arc({ box }) {
    gsap
      .timeline({ scrollTrigger: { start: 0, end: RANGE, scrub: true } })
      .to(box, { x: DISTANCE })
      .to(box, { y: -HEIGHT, duration: 0.5, ease: 'power1.out', repeat: 1, yoyo: true }, 0);
  },

  easings({ box, section }) {
    gsap
      .timeline({
        scrollTrigger: { trigger: section, start: 'top center', end: 'bottom center', scrub: true },
      })
      .to(box, { x: DISTANCE / 2, ease: 'power1.out' })
      .to(box, { x: DISTANCE, ease: 'back.out' });
  },

  pinned({ box, section }) {
    gsap
      .timeline({
        scrollTrigger: {
          trigger: section,
          pin: true,
          start: 'top top',
          end: `+=${RANGE}`,
          scrub: true,
        },
      })
      .to(box, { x: DISTANCE })
      .to(box.firstElementChild, { rotation: 180 }, 0.5);
  },

  reveal({ box, section }) {
    gsap.to(box, { x: DISTANCE, duration: SECONDS, scrollTrigger: section });
  },

  layout({ box }) {
    const state = Flip.getState(box);
    open(box);
    Flip.from(state, { duration: SECONDS, ease: 'none' });
  },

  fling: ({ box }) => void Draggable.create(box, { inertia: true }),
};
