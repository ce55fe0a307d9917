// Large actions, and the stated limits.

import { callFunc, catmullRomTo, delay, followPath, keyframes, label, moveBy } from 'tickwright';
import {
  by,
  moveTo,
  repeat,
  scaleBy,
  sequence,
  spawn,
  targeted,
  timeline,
  to,
  yoyo,
} from 'tickwright';
import type { Action } from 'tickwright';
import { MANUAL, check, listOf, points, type Shape } from './shape.js';

/** The seconds between a timeline's entries, and the length of each. */
export const ENTRY_GAP = 0.002;
export const ENTRY_SECONDS = 0.5;

export function timelineOn(targets: readonly object[], gap = ENTRY_GAP): Action {
  const slide = moveTo(ENTRY_SECONDS, { x: 100 });
  return timeline(targets.map((target, index) => [targeted(target, slide), index * gap] as const));
}

/** Builds an action, and plays it to its end. */
function played(actionOf: (size: number) => Action, xOf: (size: number) => number): Shape {
  return {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const point = { x: 0, y: 0 };
      await runtime.advance(runtime.run(point, actionOf(size)).duration);
      check('x', point.x, xOf(size));
    },
  };
}

const zigzag = (size: number): { x: number; y: number }[] =>
  listOf(size, (index) => ({ x: index + 1, y: index % 2 }));
const same = (size: number): number => size;

export const actionShapes: Record<string, Shape> = {
  'timeline-seek': {
    options: MANUAL,
    async prepare(runtime, size) {
      const targets = points(size);
      const playback = runtime.play(timelineOn(targets), { paused: true, keep: true });
      await runtime.step(0);
      return async () => {
        for (const part of [1, 0, 1]) {
          playback.seek(part * playback.duration);
          await runtime.step(0);
          check('x', targets[size - 1].x, 100 * part);
        }
      };
    },
  },

  'timeline-play': {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const targets = points(size);
      await runtime.advance(runtime.play(timelineOn(targets, 0.02)).duration);
      check('x', targets[size - 1].x, 100);
    },
  },

  'timeline-labels': {
    prepare: (_, size) => () =>
      timeline(
        listOf(size, (index) => [
          [label(`scene ${index}`)] as const,
          [moveBy(1, { x: 1 }), `scene ${index}+=0.5`] as const,
        ]).flat(),
      ),
  },

  'back-over-laps': {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const [point] = points(1);
      const lap = sequence(moveBy(1, { x: 1 }), yoyo(moveTo(1, { x: -5 })));
      const playback = runtime.run(point, repeat(lap, size), { paused: true, keep: true });
      for (const laps of [size, size / 2, 1]) {
        playback.seek(3 * laps);
        await runtime.step(0);
        check('x', point.x, laps);
      }
    },
  },

  'replay-backwards': {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const point = { x: 0, scaleX: 1, scaleY: 1 };
      const seconds = size / 64;
      // A factor and a sum on one channel depend on the ticks, so every step back is a replay.
      const grow = spawn(scaleBy(seconds, 2), by(seconds, { x: size, scaleX: 1 }));
      const playback = runtime.run(point, grow, { keep: true });
      await runtime.advance(seconds);
      playback.speed = -1;
      await runtime.advance(seconds + 1);
      check('scaleX', point.scaleX, 1);
    },
  },

  parts: played((size) => sequence(...listOf(size, () => moveBy(0.001, { x: 1 }))), same),
  laps: played((size) => repeat(moveBy(0.1 / size, { x: 1 }), size), same),
  'path-points': played((size) => followPath(1, zigzag(size)), same),
  'spline-points': played((size) => catmullRomTo(1, zigzag(size)), same),
  keyframes: played((size) => keyframes(1, { x: listOf(size, (index) => index + 1) }), same),

  nesting: played((size) => {
    let action: Action = delay(0);
    for (let depth = 0; depth < size; depth++) action = sequence(action, moveBy(0.01, { x: 1 }));
    return action;
  }, same),

  keys: {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const filled = (value: number): Record<string, number> =>
        Object.fromEntries(listOf(size, (index) => [`key${index}`, value]));
      // V8 takes seconds to put the first fractions in an object of 1,000 integers, whoever writes them.
      const target = filled(0.5);
      runtime.run(target, to(0.25, filled(1)));
      await runtime.advance(0.125);
      runtime.set(target, filled(2));
      await runtime.advance(0.25);
      check('the last key', target[`key${size - 1}`], 2);
    },
  },

  callbacks: {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      let calls = 0;
      const call = callFunc(() => calls++);
      await runtime.advance(runtime.play(repeat(call, size)).duration);
      check('the count of calls', calls, size);
    },
  },

  nodes: {
    options: MANUAL,
    prepare(runtime, size) {
      const targets = points(size);
      return async () => {
        await runtime.advance(runtime.run(targets, moveBy(0.25, { x: 1 })).duration);
        check('x', targets[size - 1].x, 1);
      };
    },
  },

  rows: {
    options: MANUAL,
    prepare: (runtime, size) => async () => {
      const batch = runtime.batch(size, { x: 0 });
      await runtime.advance(runtime.run(batch, moveBy(0.25, { x: 1 })).duration);
      check('x', batch.values.x[size - 1], 1);
    },
  },
};
