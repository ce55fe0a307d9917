import { gsap } from 'gsap';
import { MotionPathPlugin } from 'gsap/MotionPathPlugin';
import { springAt } from './bare.js';
import * as plan from './plan.js';
import type { Node, Numbers, SceneName } from './plan.js';

gsap.registerPlugin(MotionPathPlugin);
// Slow first frames must not hold GSAP's clock back, or its warm-up would end before all have started.
gsap.ticker.lagSmoothing(0);
gsap.defaults({ ease: 'none' });

const SPRING_SECONDS = 30;
/** GSAP has no spring, and takes one as an easing. */
const springEasing = (t: number): number => springAt(t * SPRING_SECONDS);

export const GSAP: Record<SceneName, (node: Node, numbers: Numbers<number>) => unknown> = {
  tween: (node, { long, toX, toY, delay }) =>
    gsap.to(node, { x: toX, y: toY, duration: long, delay, ease: 'power1.out' }),
  patrol: (node, { x, y, toX, toY, short, delay }) =>
    gsap
      .timeline({ repeat: -1, repeatDelay: plan.WAIT_SECONDS, delay })
      .to(node, { x: toX, y: toY, duration: short, ease: 'sine.inOut' })
      .to(node, { rotation: '+=180', duration: plan.TURN_SECONDS })
      .to(node, { x, y, duration: short, ease: 'sine.inOut' }),
  // The hops are an easing of y, which is cheaper than a second tween and a sum.
  jump(node, { long, toX, toY, delay }) {
    const hops = (t: number): number => {
      const hop = (t * plan.HOPS) % 1;
      return t + (4 * plan.HOP_HEIGHT * hop * (1 - hop)) / toY;
    };
    gsap.to(node, { x: `+=${toX}`, duration: long, delay });
    gsap.to(node, { y: `+=${toY}`, duration: long, delay, ease: hops });
  },
  spring: (node, { toX, toY, delay }) =>
    gsap.to(node, { x: toX, y: toY, duration: SPRING_SECONDS, delay, ease: springEasing }),
  path: (node, { long, delay }) =>
    gsap.to(node, { motionPath: { path: plan.PATH, autoRotate: true }, duration: long, delay }),
  particle: (node, { x, y, toX, toY, short, delay }) =>
    gsap
      .timeline({ repeat: -1, delay })
      .to(node, { x: x + toX, y: y + toY, duration: short, ease: 'power1.out' })
      .to(node, { opacity: 1, duration: short / 2, yoyo: true, repeat: 1 }, 0),
  keyframes: (node, { short, delay }) =>
    gsap.to(node, {
      keyframes: { ...plan.KEYS, easeEach: 'none' },
      duration: short,
      delay,
      repeat: -1,
    }),
  // Two tweens of one property do not add up, so the swing is a part of the easing.
  stacked(node, { long, toX, short, delay }) {
    const swinging = (t: number): number =>
      t + (plan.SWING * (1 - Math.cos((Math.PI * t * long) / short))) / (2 * toX);
    gsap.to(node, { x: `+=${toX}`, duration: long, delay, ease: swinging });
  },
};
