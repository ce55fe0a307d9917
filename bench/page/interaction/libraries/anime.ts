import { createDraggable, createLayout, createTimeline, onScroll, waapi } from 'animejs';
import { DISTANCE, HEIGHT, SECONDS, open, pinBySticky, type Scenes } from '../scenes.js';

const defaults = { duration: 1000, ease: 'linear' };

function synced(target: HTMLElement, enter: string, leave: string) {
  return createTimeline({ defaults, autoplay: onScroll({ target, enter, leave, sync: true }) });
}

export const scenes: Scenes = {
  arc({ box, section }) {
    synced(section, 'center top', 'center bottom')
      .add(box, { x: DISTANCE })
      .add(box, { y: -HEIGHT, duration: 500, ease: 'outQuad', loop: 1, alternate: true }, 0);
  },

  easings({ box, section }) {
    synced(section, 'center top', 'center bottom')
      .add(box, { x: DISTANCE / 2, ease: 'outQuad' })
      .add(box, { x: DISTANCE, ease: 'outBack' });
  },

  // It has no pinning of its own.
  pinned({ box, section }) {
    const parent = pinBySticky(section);
    synced(parent, 'top top', 'bottom bottom')
      .add(box, { x: DISTANCE })
      .add(box.firstElementChild!, { rotate: 180 }, 500);
  },

  reveal({ box, section }) {
    const autoplay = onScroll({ target: section });
    waapi.animate(box, {
      ...defaults,
      translate: `${DISTANCE}px 0px`,
      duration: SECONDS * 1000,
      autoplay,
    });
  },

  layout({ box }) {
    createLayout(document.body).update(() => open(box), { ...defaults, duration: SECONDS * 1000 });
  },

  fling: ({ box }) => void createDraggable(box),
};
