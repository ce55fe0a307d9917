import { ease, to } from 'tickwright';
import { objectsAt, planMotion } from '../motion-plan.js';
import { drivenRuntime, runPlanned } from '../tickwright.js';
import { pick, watch, type Prepare } from '../trial.js';

export const prepare: Prepare = async (contender, count) => {
  const plan = planMotion(count);
  const objects = objectsAt(plan.from);
  const runtime = await drivenRuntime();
  const action = ease(to(120, { x: 1500, y: 1500, rotation: 150 }), 'quadOut');
  const starts: Record<string, () => void> = {
    'one-run': () => void runtime.run(objects, action),
    'run-each': () => objects.forEach((object) => runtime.run(object, action)),
    'action-each': () => objects.forEach((object, i) => runPlanned(runtime, object, plan, i)),
  };
  return {
    start: pick(starts, contender),
    stats: () => runtime.stats(),
    watched: watch(
      objects,
      (o) => o.x,
      (o) => o.y,
      (o) => o.rotation,
    ),
  };
};
