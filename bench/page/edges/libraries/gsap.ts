import { gsap } from 'gsap';
import type { Mover } from '../mover.js';

gsap.defaults({ ease: 'none' });

export const mover: Mover = {
  slide(box, x, duration) {
    const tween = gsap.to(box, { x, duration });
    return () => void tween.revert();
  },
  moveTo: (target, x, duration) => gsap.to(target, { x, duration, overwrite: true }).then(),
  scrubber(box, places, seconds) {
    const timeline = gsap.timeline({ paused: true });
    for (const x of places) timeline.to(box, { x, duration: seconds / places.length });
    return (time) => void timeline.time(time);
  },
};
