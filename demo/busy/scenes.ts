import { gsap } from 'gsap';
import { MotionPathPlugin } from 'gsap/MotionPathPlugin';
import { animate, arc } from 'motion';
import {
  bezierBy,
  by,
  ease,
  fadeTo,
  jumpBy,
  moveBy,
  repeatForever,
  rotateBy,
  sequence,
  yoyo,
  type Playback,
  type Scope,
} from 'tickwright';

gsap.registerPlugin(MotionPathPlugin);

/** One motion, written the way each library would have it. */
export interface Scene {
  name: string;
  tickwright(mover: HTMLElement, scope: Scope): Playback[];
  gsap(mover: HTMLElement): void;
  motion(mover: HTMLElement): void;
}

const DISTANCE = 240;
const HEIGHT = 30;
const SECONDS = 1.8;

const gsapLoop = { repeat: -1, yoyo: true };
const motionLoop = { repeat: Infinity, repeatType: 'reverse' } as const;
const sineInOut = [0.37, 0, 0.63, 1] as const;
const quadOut = [1 / 3, 2 / 3, 2 / 3, 1] as const;
const quadIn = [1 / 3, 0, 2 / 3, 1 / 3] as const;
const slide = ease(moveBy(SECONDS, { x: DISTANCE }), 'sineInOut');

export const scenes: Scene[] = [
  {
    name: 'A tween',
    tickwright: (mover, scope) => [scope.run(mover, repeatForever(yoyo(slide)))],
    gsap: (mover) =>
      gsap.to(mover, { x: DISTANCE, duration: SECONDS, ease: 'sine.inOut', ...gsapLoop }),
    motion: (mover) =>
      animate(mover, { x: DISTANCE }, { duration: SECONDS, ease: sineInOut, ...motionLoop }),
  },
  {
    name: 'A sequence',
    tickwright(mover, scope) {
      const steps = sequence(
        moveBy(SECONDS / 2, { x: DISTANCE }),
        rotateBy(SECONDS / 4, 180),
        fadeTo(SECONDS / 4, 0.3),
      );
      return [scope.run(mover, repeatForever(yoyo(steps)))];
    },
    gsap: (mover) =>
      gsap
        .timeline({ ...gsapLoop, defaults: { ease: 'none' } })
        .to(mover, { x: DISTANCE, duration: SECONDS / 2 })
        .to(mover, { rotation: 180, duration: SECONDS / 4 })
        .to(mover, { opacity: 0.3, duration: SECONDS / 4 }),
    motion: (mover) =>
      animate(
        [
          [mover, { x: [0, DISTANCE] }, { duration: SECONDS / 2, ease: 'linear' }],
          [mover, { rotate: [0, 180] }, { duration: SECONDS / 4, ease: 'linear' }],
          [mover, { opacity: [1, 0.3] }, { duration: SECONDS / 4, ease: 'linear' }],
        ],
        motionLoop,
      ),
  },
  {
    name: 'An arc',
    tickwright(mover, scope) {
      const y = (-4 * HEIGHT) / 3;
      const curve = bezierBy(SECONDS, [
        { x: DISTANCE / 3, y },
        { x: (2 * DISTANCE) / 3, y },
        { x: DISTANCE, y: 0 },
      ]);
      return [scope.run(mover, repeatForever(yoyo(curve)))];
    },
    gsap: (mover) =>
      gsap.to(mover, {
        motionPath: `M0 0 Q${DISTANCE / 2} ${-2 * HEIGHT} ${DISTANCE} 0`,
        duration: SECONDS,
        ease: 'none',
        ...gsapLoop,
      }),
    motion: (mover) =>
      animate(
        mover,
        { x: DISTANCE, y: 0 },
        {
          path: arc({ strength: (2 * HEIGHT) / DISTANCE, direction: 'cw' }),
          duration: SECONDS,
          ease: 'linear',
          ...motionLoop,
        },
      ),
  },
  {
    name: 'Jumps',
    tickwright: (mover, scope) => [
      scope.run(mover, repeatForever(yoyo(jumpBy(SECONDS, { x: DISTANCE, y: 0 }, -HEIGHT, 2)))),
    ],
    gsap: (mover) =>
      gsap
        .timeline(gsapLoop)
        .to(mover, { x: DISTANCE, duration: SECONDS, ease: 'none' })
        .to(
          mover,
          { y: -HEIGHT, duration: SECONDS / 4, ease: 'power1.out', repeat: 3, yoyo: true },
          0,
        ),
    motion: (mover) =>
      animate(
        mover,
        { x: DISTANCE, y: [0, -HEIGHT, 0, -HEIGHT, 0] },
        {
          x: { duration: SECONDS, ease: 'linear', ...motionLoop },
          y: { duration: SECONDS, ease: [quadOut, quadIn, quadOut, quadIn], ...motionLoop },
        },
      ),
  },
  {
    name: 'A move, plus a bounce',
    tickwright: (mover, scope) => [
      scope.run(mover, repeatForever(yoyo(slide))),
      scope.run(mover, repeatForever(yoyo(ease(by(0.25, { y: -HEIGHT }), 'quadOut')))),
    ],
    gsap(mover) {
      gsap.to(mover, { x: DISTANCE, duration: SECONDS, ease: 'sine.inOut', ...gsapLoop });
      gsap.to(mover, { y: -HEIGHT, duration: 0.25, ease: 'power1.out', ...gsapLoop });
    },
    motion(mover) {
      animate(mover, { x: DISTANCE }, { duration: SECONDS, ease: sineInOut, ...motionLoop });
      animate(mover, { y: -HEIGHT }, { duration: 0.25, ease: quadOut, ...motionLoop });
    },
  },
];
