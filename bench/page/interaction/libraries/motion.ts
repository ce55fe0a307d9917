// Motion accelerates whole transforms, so each scene that can be written with one is.
import { animate, animateLayout, drag, inView, scroll } from 'motion';
import { DISTANCE, HEIGHT, RANGE, SECONDS, open, pinBySticky, type Scenes } from '../scenes.js';

const at = (x: number, y = 0): string => `translate(${x}px, ${y}px)`;

export const scenes: Scenes = {
  arc({ box }) {
    const points = Array.from({ length: 21 }, (_, index) => index / 20);
    const transform = points.map((part) => at(part * DISTANCE, -4 * HEIGHT * part * (1 - part)));
    scroll(animate(box, { transform }, { ease: 'linear' }), { offset: ['0px', `${RANGE}px`] });
  },

  easings({ box, section }) {
    const transform = [at(0), at(DISTANCE / 2), at(DISTANCE)];
    scroll(animate(box, { transform }, { ease: ['easeOut', 'backOut'] }), {
      target: section,
      offset: ['start center', 'end center'],
    });
  },

  // Its docs pin with `position: sticky` in a tall parent.
  pinned({ box, section }) {
    const parent = pinBySticky(section);
    const even = { duration: 1, ease: 'linear' } as const;
    const story = animate([
      [box, { transform: [at(0), at(DISTANCE)] }, even],
      [
        box.firstElementChild!,
        { transform: ['rotate(0deg)', 'rotate(180deg)'] },
        { ...even, at: 0.5 },
      ],
    ]);
    scroll(story, { target: parent, offset: ['start start', 'end end'] });
  },

  reveal({ box, section }) {
    const play = () =>
      animate(box, { transform: [at(0), at(DISTANCE)] }, { duration: SECONDS, ease: 'linear' });
    inView(section, () => void play());
  },

  layout({ box }) {
    for (const element of [box, box.firstElementChild!]) element.setAttribute('data-layout', '');
    animateLayout(() => open(box), { duration: SECONDS, ease: 'linear' });
  },

  fling: ({ box }) => void drag(box),
};
