import { ease, jumpBy, moveBy, moveTo, rotateBy, sequence, targeted, timeline } from 'tickwright';
import { drag } from 'tickwright/gestures';
import { animateLayout, captureLayout } from 'tickwright/layout';
import { inView, pin, scroll } from 'tickwright/scroll';
import { warmRuntime } from '../../tickwright.js';
import { DISTANCE, HEIGHT, RANGE, SECONDS, open, type Scenes } from '../scenes.js';

const runtime = await warmRuntime();

export const scenes: Scenes = {
  arc: ({ box }) =>
    runtime.run(box, jumpBy(1, { x: DISTANCE }, HEIGHT, 1), { drive: scroll({ end: RANGE }) })
      .ready,

  easings({ box, section }) {
    const action = sequence(
      ease(moveTo(1, { x: DISTANCE / 2 }), 'quadOut'),
      ease(moveTo(1, { x: DISTANCE }), 'backOut'),
    );
    const drive = scroll({ trigger: section, start: 'top center', end: 'bottom center' });
    return runtime.run(box, action, { drive }).ready;
  },

  pinned({ box, section }) {
    pin(runtime, section, { distance: RANGE });
    const story = timeline([
      [targeted(box, moveBy(1, { x: DISTANCE }))],
      [targeted(box.firstElementChild!, rotateBy(1, 180)), 0.5],
    ]);
    const drive = scroll({ trigger: section, start: 'top top', end: `+=${RANGE}` });
    return runtime.play(story, { drive }).ready;
  },

  reveal: ({ box, section }) =>
    runtime.run(box, moveBy(SECONDS, { x: DISTANCE }), { when: inView({ trigger: section }) })
      .ready,

  layout({ box }) {
    const before = captureLayout(box);
    open(box);
    return animateLayout(runtime, before, { duration: SECONDS, easing: 'linear' }).ready;
  },

  fling: ({ box }) => void drag(runtime, box),
};
