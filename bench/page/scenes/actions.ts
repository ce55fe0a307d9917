// One of eight motions, for a contender that is named "scene/contender".
import type { Runtime } from 'tickwright';
import { CHANNELS_OF, mapNumbers, planNumbers } from '../actions/plan.js';
import type { Channel, Node, Numbers, SceneName } from '../actions/plan.js';
import { renderLoop } from '../meter.js';
import { pick, type Prepare, type Trial, type Watched } from '../trial.js';

type Plan = Numbers<Float32Array>;

/** A patrol waits for a tenth of its time. */
const SHARE_MOVING = 0.8;

function startColumns({ x, y }: Plan): Record<Channel, Float32Array> {
  const zeros = (): Float32Array => new Float32Array(x.length);
  return { x: x.slice(), y: y.slice(), rotation: zeros(), opacity: zeros() };
}

function nodesAt({ x, y }: Plan): Node[] {
  return Array.from(x, (_, i) => ({ x: x[i], y: y[i], rotation: 0, opacity: 0 }));
}

// No one channel moves all through every scene, so the check is given their sum.
function watchColumns(columns: Float32Array[]): Watched {
  const read = (index: number): number => columns.reduce((sum, column) => sum + column[index], 0);
  return { count: columns[0].length, channels: [read], shareMoving: SHARE_MOVING };
}

function watchNodes(nodes: Node[]): Watched {
  const read = (index: number): number => nodes[index].x + nodes[index].y + nodes[index].rotation;
  return { count: nodes.length, channels: [read], shareMoving: SHARE_MOVING };
}

async function load(): Promise<[Runtime, typeof import('../actions/tickwright.js').ACTIONS]> {
  const runtime = await (await import('../tickwright.js')).drivenRuntime();
  return [runtime, (await import('../actions/tickwright.js')).ACTIONS];
}

async function inOneRun(scene: SceneName, plan: Plan, asBatch: boolean): Promise<Trial> {
  const { perRow } = await import('tickwright');
  const [runtime, actions] = await load();
  const columns = startColumns(plan);
  const initial = Object.fromEntries(CHANNELS_OF[scene].map((name) => [name, columns[name]]));
  const targets = asBatch ? runtime.batch(plan.x.length, initial) : nodesAt(plan);
  return {
    start() {
      const numbers = mapNumbers(plan, perRow);
      for (const action of actions[scene](numbers))
        runtime.run(targets, action, { stagger: numbers.delay });
    },
    stats: () => runtime.stats(),
    watched: Array.isArray(targets)
      ? watchNodes(targets)
      : watchColumns(Object.values(targets.values)),
  };
}

const contenders: Record<string, (scene: SceneName, plan: Plan) => Promise<Trial>> = {
  batch: (scene, plan) => inOneRun(scene, plan, true),
  list: (scene, plan) => inOneRun(scene, plan, false),

  async each(scene, plan) {
    const { delay, followPath, sequence } = await import('tickwright');
    const { PATH } = await import('../actions/plan.js');
    const [runtime, actions] = await load();
    const nodes = nodesAt(plan);
    return {
      start() {
        // A path is measured once, as a program would do it.
        const path = followPath(45, PATH, { orient: true });
        nodes.forEach((node, i) => {
          const numbers = mapNumbers(plan, (column) => column[i]);
          if (scene === 'path') runtime.run(node, path, { stagger: () => numbers.delay });
          else
            for (const action of actions[scene](numbers))
              runtime.run(node, sequence(delay(numbers.delay), action));
        });
      },
      stats: () => runtime.stats(),
      watched: watchNodes(nodes),
    };
  },

  async gsap(scene, plan) {
    const { GSAP } = await import('../actions/gsap.js');
    const nodes = nodesAt(plan);
    return {
      start: () =>
        nodes.forEach((node, i) =>
          GSAP[scene](
            node,
            mapNumbers(plan, (column) => column[i]),
          ),
        ),
      watched: watchNodes(nodes),
    };
  },

  async bare(scene, plan) {
    const { BARE } = await import('../actions/bare.js');
    const columns = startColumns(plan);
    return {
      start() {
        const began = performance.now();
        renderLoop((now) => BARE[scene](columns, plan, (now - began) / 1000));
      },
      watched: watchColumns(Object.values(columns)),
    };
  },
};

export const prepare: Prepare = (name, count) => {
  const [scene, contender] = name.split('/');
  pick(CHANNELS_OF, scene);
  return pick(contenders, contender)(scene as SceneName, planNumbers(count));
};
