// Many elements. These include the browser's own work on styles and animations.

import { fadeTo, moveBy, spawn, springTo, type RuntimeOptions } from 'tickwright';
import { passFrames } from '../meter.js';
import { timelineOn } from './actions.js';
import { boxes, check, listOf, type Shape } from './shape.js';

export const moveAndFade = spawn(moveBy(20, { x: 100 }), fadeTo(20, 0.2));

function stopped(css: string): Shape {
  return {
    async prepare(runtime, size) {
      const elements = boxes(size);
      for (const { style } of elements) style.cssText += css;
      const playback = runtime.run(elements, moveAndFade);
      await playback.ready;
      return async () => {
        playback.stop();
        await passFrames(1);
        check('the count of animations', document.getAnimations().length, 0);
      };
    },
  };
}

function retargeted(options: RuntimeOptions): Shape {
  return {
    options,
    prepare(runtime, size) {
      const elements = boxes(size);
      return async () => {
        for (let frame = 0; frame < 30; frame++) {
          runtime.run(elements, springTo({ x: 50 + frame, y: frame }));
          await passFrames(1);
        }
      };
    },
  };
}

export const elementShapes: Record<string, Shape> = {
  'elements-ready': {
    prepare(runtime, size) {
      const elements = boxes(size);
      return () => runtime.run(elements, moveAndFade).ready;
    },
  },

  'transitions-start': {
    async prepare(runtime, size) {
      const elements = boxes(size);
      for (const { style } of elements) style.transition = 'all 1s';
      await runtime.run(elements, fadeTo(20, 0.2)).ready;
      return () =>
        Promise.all(elements.map((each) => runtime.run(each, moveBy(20, { x: 9 })).ready));
    },
  },

  'elements-stop': stopped(''),
  'transitions-stop': stopped('transition: transform 1s, opacity 1s'),

  'elements-timeline': {
    prepare(runtime, size) {
      const elements = boxes(size);
      return () => runtime.play(timelineOn(elements, 0.005)).ready;
    },
  },

  'runs-on-element': {
    prepare(runtime, size) {
      const [element] = boxes(1);
      return async () => {
        const nudge = moveBy(20, { x: 0.1 });
        await Promise.all(listOf(size, () => runtime.run(element, nudge).ready));
        runtime.stop(element);
        await passFrames(1);
      };
    },
  },

  springs: retargeted({}),
  'springs-streamed': retargeted({ compositor: false }),
};
