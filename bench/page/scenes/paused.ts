import { passFrames } from '../meter.js';
import { objectsAt, planMotion } from '../motion-plan.js';
import { drivenRuntime, runPlanned } from '../tickwright.js';
import { pick, watch, type Prepare } from '../trial.js';

const MOVING = 100;

export const prepare: Prepare = async (contender, count) => {
  const total = MOVING + pick({ alone: 0, 'among-paused': count }, contender);
  const plan = planMotion(total);
  const objects = objectsAt(plan.from);
  const runtime = await drivenRuntime();

  // Everything runs and is then paused, so the nodes that resume lie scattered among the rest.
  const playbacks = objects.map((object, i) => runPlanned(runtime, object, plan, i));
  await playbacks[total - 1].ready;
  await passFrames(3);
  for (const playback of playbacks) playback.pause();
  await passFrames(10);

  const moving = Array.from({ length: MOVING }, (_, i) => Math.floor((i * total) / MOVING));
  const pausedAt = objects.map((object) => object.x);
  return {
    start: () => moving.forEach((i) => playbacks[i].resume()),
    stats: () => runtime.stats(),
    verify() {
      const moved = objects.filter((object, i) => object.x !== pausedAt[i]).length;
      if (moved !== MOVING) throw new Error(`${moved} objects moved, but ${MOVING} were resumed.`);
    },
    watched: watch(
      moving.map((i) => objects[i]),
      (o) => o.x,
      (o) => o.y,
      (o) => o.rotation,
    ),
  };
};
