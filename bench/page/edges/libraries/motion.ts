import { animate } from 'motion';
import type { Mover } from '../mover.js';

const ease = 'linear';

export const mover: Mover = {
  // Motion hands a whole `transform` to the compositor, and animates `x` itself.
  slide(box, x, duration) {
    const transform = ['translateX(0px)', `translateX(${x}px)`];
    const controls = animate(box, { transform }, { duration, ease });
    return () => controls.cancel();
  },
  moveTo: (target, x, duration) => animate(target, { x }, { duration, ease }).finished,
  scrubber(box, places, duration) {
    const controls = animate(box, { x: [0, ...places] }, { duration, ease });
    controls.pause();
    return (time) => void (controls.time = time);
  },
};
