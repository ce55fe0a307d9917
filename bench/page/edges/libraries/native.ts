import type { Mover } from '../mover.js';

/** `element.animate` with no library, which is the floor for a start. */
export const mover: Pick<Mover, 'slide'> = {
  slide(box, x, seconds) {
    const animation = box.animate({ transform: `translateX(${x}px)` }, seconds * 1000);
    return () => animation.cancel();
  },
};
