import {
  ease,
  fadeIn,
  fadeOut,
  followPath,
  jumpBy,
  keyframes,
  moveBy,
  moveTo,
  place,
  repeatForever,
  rotateBy,
  sequence,
  spawn,
  speed,
  springTo,
  delay,
  yoyo,
  type Action,
  type PerRow,
} from 'tickwright';
import * as plan from './plan.js';
import type { Numbers, SceneName } from './plan.js';

/** The actions that a scene runs side by side. */
export const ACTIONS: Record<SceneName, (numbers: Numbers<number | PerRow>) => Action<never>[]> = {
  tween: ({ long, toX, toY }) => [ease(moveTo(long, { x: toX, y: toY }), 'quadOut')],
  patrol: ({ x, y, toX, toY, short }) => [
    repeatForever(
      sequence(
        ease(moveTo(short, { x: toX, y: toY }), 'sineInOut'),
        rotateBy(plan.TURN_SECONDS, 180),
        ease(moveTo(short, { x, y }), 'sineInOut'),
        delay(plan.WAIT_SECONDS),
      ),
    ),
  ],
  jump: ({ long, toX, toY }) => [jumpBy(long, { x: toX, y: toY }, plan.HOP_HEIGHT, plan.HOPS)],
  spring: ({ toX, toY }) => [springTo({ x: toX, y: toY }, plan.SPRING) as Action<never>],
  path: ({ long }) => [followPath(long, plan.PATH, { orient: true })],
  particle: ({ x, y, toX, toY, short }) => [
    repeatForever(
      sequence(
        place({ x, y }),
        spawn(
          ease(moveBy(short, { x: toX, y: toY }), 'quadOut'),
          speed(sequence(fadeIn(short), fadeOut(short)), 2),
        ),
      ),
    ),
  ],
  keyframes: ({ short }) => [repeatForever(keyframes(short, plan.KEYS)) as Action<never>],
  stacked: ({ long, toX, short }) => [
    moveBy(long, { x: toX }),
    repeatForever(yoyo(ease(moveBy(short, { x: plan.SWING }), 'sineInOut'))),
  ],
};
