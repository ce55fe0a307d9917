import { bareLoop } from '../bare/loop.js';
import { renderLoop } from '../meter.js';
import { objectsAt, planMotion, quadOut, type MotionPlan, type Pose } from '../motion-plan.js';
import type { Transport } from '../tickwright.js';
import { pick, watch, type Contender, type Prepare } from '../trial.js';

type Load = (objects: Pose[], plan: MotionPlan) => Promise<Contender>;

const tickwright =
  (transport: Transport): Load =>
  async (objects, plan) =>
    (await import('../tickwright.js')).oneRunEach(objects, plan, { transport });

const contenders: Record<string, Load> = {
  shared: tickwright('shared'),
  message: tickwright('message'),
  inline: tickwright('inline'),

  async gsap(objects, { to, seconds }) {
    const { gsap } = await import('gsap');
    return {
      start() {
        for (let i = 0; i < objects.length; i++) {
          const { x, y, rotation } = to[i];
          gsap.to(objects[i], { x, y, rotation, duration: seconds[i], ease: 'power1.out' });
        }
      },
    };
  },

  async anime(objects, { to, seconds }) {
    const { animate } = await import('animejs');
    return {
      start() {
        for (let i = 0; i < objects.length; i++) {
          const { x, y, rotation } = to[i];
          const duration = seconds[i] * 1000;
          // No composition is anime.js's own setting for a thousand targets or more.
          animate(objects[i], { x, y, rotation, duration, ease: 'outQuad', composition: 'none' });
        }
      },
    };
  },

  async motion(objects, { to, seconds }) {
    const { animate } = await import('motion');
    return {
      start() {
        for (let i = 0; i < objects.length; i++) {
          const { x, y, rotation } = to[i];
          animate(objects[i], { x, y, rotation }, { duration: seconds[i], ease: quadOut });
        }
      },
    };
  },

  async tweenjs(objects, { to, seconds }) {
    const { Easing, Group, Tween } = await import('@tweenjs/tween.js');
    const group = new Group();
    renderLoop((now) => {
      group.update(now);
    });
    return {
      start() {
        for (let i = 0; i < objects.length; i++) {
          const { x, y, rotation } = to[i];
          const tween = new Tween(objects[i]).to({ x, y, rotation }, seconds[i] * 1000);
          group.add(tween.easing(Easing.Quadratic.Out).start());
        }
      },
    };
  },

  bare: (objects, plan) =>
    bareLoop(plan, 64, (earlier, later, blend) => {
      for (let i = 0, at = 0; i < objects.length; i++, at += 3) {
        const object = objects[i];
        object.x = earlier[at] + (later[at] - earlier[at]) * blend;
        object.y = earlier[at + 1] + (later[at + 1] - earlier[at + 1]) * blend;
        object.rotation = earlier[at + 2] + (later[at + 2] - earlier[at + 2]) * blend;
      }
    }),
};

export const prepare: Prepare = async (contender, count) => {
  const plan = planMotion(count);
  const objects = objectsAt(plan.from);
  return {
    ...(await pick(contenders, contender)(objects, plan)),
    watched: watch(
      objects,
      (o) => o.x,
      (o) => o.y,
      (o) => o.rotation,
    ),
  };
};
