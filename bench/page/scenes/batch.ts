// Rows that go to their own goals and back, each at its own pace, without end.
import { bareLoop } from '../bare/loop.js';
import { columnsOf, planMotion, type MotionPlan, type Pose } from '../motion-plan.js';
import { pick, type Prepare, type Trial, type Watched } from '../trial.js';
import { prepare as prepareObjects } from './objects.js';

const SHORTEST_LEG_SECONDS = 1;

function watchColumns(count: number, { x, y, rotation }: Record<string, Float32Array>): Watched {
  return { count, channels: [x, y, rotation].map((column) => (index) => column[index]) };
}

/** With `stagger`, the rows start within that many seconds, and the runtime applies its own frames. */
async function inBatch(plan: MotionPlan, count: number, stagger = 0): Promise<Trial> {
  const { ease, perRow, repeatForever, sequence, to } = await import('tickwright');
  const { drivenRuntime, warmRuntime } = await import('../tickwright.js');
  const runtime = await (stagger ? warmRuntime() : drivenRuntime());
  const home = columnsOf(plan.from);
  const goal = columnsOf(plan.to);
  const seconds = new Float32Array(plan.seconds);
  const batch = runtime.batch(count, home);
  return {
    start() {
      const duration = perRow(seconds);
      const leg = ({ x, y, rotation }: Record<keyof Pose, Float32Array>) =>
        ease(to(duration, { x: perRow(x), y: perRow(y), rotation: perRow(rotation) }), 'quadOut');
      const action = repeatForever(sequence(leg(goal), leg(home)));
      runtime.run(batch, action, { stagger: stagger / count });
    },
    stats: () => runtime.stats(),
    watched: watchColumns(count, batch.values),
  };
}

const contenders: Record<string, (plan: MotionPlan, count: number) => Promise<Trial>> = {
  batch: inBatch,
  staggered: (plan, count) => inBatch(plan, count, 0.5),

  async bare(plan, count) {
    const columns = columnsOf(plan.from);
    const { x, y, rotation } = columns;
    const contender = await bareLoop(plan, 32, (earlier, later, blend) => {
      for (let i = 0, at = 0; i < count; i++, at += 3) {
        x[i] = earlier[at] + (later[at] - earlier[at]) * blend;
        y[i] = earlier[at + 1] + (later[at + 1] - earlier[at + 1]) * blend;
        rotation[i] = earlier[at + 2] + (later[at + 2] - earlier[at + 2]) * blend;
      }
    });
    return { ...contender, watched: watchColumns(count, columns) };
  },
};

export const prepare: Prepare = (contender, count) =>
  contender === 'gsap'
    ? prepareObjects(contender, count)
    : pick(contenders, contender)(planMotion(count, SHORTEST_LEG_SECONDS), count);
