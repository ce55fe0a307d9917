import { Object3D, Scene } from 'three';
import { bareLoop } from '../bare/loop.js';
import { planMotion, RADIANS, type MotionPlan } from '../motion-plan.js';
import { pick, watch, type Contender, type Prepare } from '../trial.js';

const contenders: Record<string, (objects: Object3D[], plan: MotionPlan) => Promise<Contender>> = {
  async shared(objects, plan) {
    const { threeAdapter } = await import('tickwright/three');
    const { oneRunEach } = await import('../tickwright.js');
    return oneRunEach(objects, plan, { adapters: [threeAdapter] });
  },

  async gsap(objects, { to, seconds }) {
    const { gsap } = await import('gsap');
    return {
      start() {
        for (let i = 0; i < objects.length; i++) {
          const { x, y, rotation } = to[i];
          const duration = seconds[i];
          gsap.to(objects[i].position, { x, y, duration, ease: 'power1.out' });
          gsap.to(objects[i].rotation, { z: rotation * RADIANS, duration, ease: 'power1.out' });
        }
      },
    };
  },

  bare: (objects, plan) =>
    bareLoop(plan, 64, (earlier, later, blend) => {
      for (let i = 0, at = 0; i < objects.length; i++, at += 3) {
        const { position, rotation } = objects[i];
        position.x = earlier[at] + (later[at] - earlier[at]) * blend;
        position.y = earlier[at + 1] + (later[at + 1] - earlier[at + 1]) * blend;
        rotation.z = (earlier[at + 2] + (later[at + 2] - earlier[at + 2]) * blend) * RADIANS;
      }
    }),
};

export const prepare: Prepare = async (contender, count) => {
  const plan = planMotion(count);
  const scene = new Scene();
  const objects = plan.from.map(({ x, y, rotation }) => {
    const object = new Object3D();
    object.position.set(x, y, 0);
    object.rotation.z = rotation * RADIANS;
    scene.add(object);
    return object;
  });
  return {
    ...(await pick(contenders, contender)(objects, plan)),
    // The quaternion is what three.js draws from.
    watched: watch(
      objects,
      (o) => o.position.x,
      (o) => o.position.y,
      (o) => o.quaternion.z,
    ),
  };
};
