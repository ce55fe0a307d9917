import fc from 'fast-check';
import type { Playback, Runtime } from 'tickwright';
import { expect } from 'vitest';
import { build } from '../conformance/scenario.js';
import { manualRuntime, stall, workerTransports } from '../support/runtimes.js';
import { manualSuite, microtasks, near, suite } from '../support/suite.js';
import { anyTrees, relativeTrees, treeNode } from '../support/trees.js';

const manual = manualSuite({}, workerTransports);
const live = suite({ tickRate: 120 });

// prettier-ignore
const verbs = [
  'run', 'run', 'run', 'runAll', 'replace', 'set', 'stop', 'stopTarget', 'pause', 'resume',
  'pauseTarget', 'resumeTarget', 'seek', 'speed', 'finish', 'timeScale', 'schedule',
] as const;
/** The commands that change when things happen, and not what happens. */
// prettier-ignore
const timingVerbs = [
  'run', 'runAll', 'pause', 'resume', 'pauseTarget', 'resumeTarget', 'finish', 'timeScale',
] as const;

const commands = (from: readonly (typeof verbs)[number][], tree: typeof anyTrees) =>
  fc.array(
    fc.record({
      verb: fc.constantFrom(...from),
      tree,
      pick: fc.nat(11),
      ticks: fc.nat(6),
      stallMs: fc.constantFrom(0, 0, 0, 1, 3),
      duringStep: fc.boolean(),
    }),
    { minLength: 1, maxLength: 20, size: 'max' },
  );
type Command = ReturnType<typeof commands> extends fc.Arbitrary<(infer C)[]> ? C : never;

function stage(runtime: Runtime) {
  const scope = runtime.scope();
  const nodes = [{ ...treeNode }, { ...treeNode }];
  const playbacks: Playback[] = [];
  const calls: string[] = [];
  function give({ verb, tree, pick }: Command): unknown {
    const [node, playback] = [nodes[pick % 2]!, playbacks[pick % playbacks.length]];
    const id = playbacks.length;
    const action = build(tree, {}, (label) => calls.push(`${id}${label}`));
    return {
      run: () => playbacks.push(scope.run(node, action, { tag: 'tag' })),
      runAll: () => playbacks.push(scope.run(nodes, action, { stagger: 0.03 })),
      replace: () => playbacks.push(scope.run(node, action, { tag: 'tag', replace: true })),
      set: () => scope.set(node, { x: pick, scaleX: pick }),
      stop: () => playback?.stop(),
      stopTarget: () => scope.stop(node),
      pause: () => playback?.pause(),
      resume: () => playback?.resume(),
      pauseTarget: () => scope.pause(node),
      resumeTarget: () => scope.resume(node),
      seek: () => playback?.seek((playback.duration * pick) / 12),
      speed: () => playback && (playback.speed = (pick - 4) / 2),
      finish: () => playback?.finish(),
      timeScale: () => (scope.timeScale = (pick + 1) / 4),
      schedule: () => scope.schedule(() => calls.push('timer'), { interval: 0.02, target: node }),
    }[verb]();
  }
  function release() {
    scope.timeScale = 40;
    for (const node of nodes) scope.resume(node);
    for (const playback of playbacks) playback.resume();
    return Promise.all(playbacks.map(({ finished }) => finished));
  }
  return { scope, nodes, playbacks, calls, give, release };
}

manual(
  'random commands and stalls give what the inline engine gives, bit for bit',
  async (runtime) => {
    const model = manualRuntime('inline');
    async function trace(on: Runtime, list: Command[]) {
      const { scope, nodes, playbacks, calls, give } = stage(on);
      const seen: unknown[] = [];
      for (const command of list) {
        if (!command.duringStep) give(command);
        const step = on.step(command.ticks + 1);
        if (on !== model) stall(command.stallMs);
        if (command.duringStep) give(command);
        await step;
        const runs = playbacks.map(({ state, time }) => [state, time]);
        seen.push({ nodes: structuredClone(nodes), runs, calls: calls.splice(0) });
      }
      scope.stop();
      expect(nodes.flatMap(Object.values).every(Number.isFinite)).toBe(true);
      return seen;
    }
    const property = fc.asyncProperty(commands(verbs, anyTrees), async (list) => {
      expect(await trace(runtime, list)).toEqual(await trace(model, list));
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  },
);

live(
  'on the real clock, random pauses and stalls change no end value or callback',
  async (runtime) => {
    const model = manualRuntime('inline');
    const property = fc.asyncProperty(commands(timingVerbs, relativeTrees), async (list) => {
      const [real, ideal] = [stage(runtime), stage(model)];
      for (const command of list) {
        real.give(command);
        if (command.verb.startsWith('run')) ideal.give(command);
        await (command.duringStep
          ? microtasks()
          : new Promise((next) => setTimeout(next, command.ticks)));
        stall(command.stallMs * 8);
      }
      await Promise.all([real.release(), ideal.release(), model.advance(1)]);
      expect(real.nodes).toEqual(ideal.nodes.map((node) => near(node)));
      expect(real.calls.sort()).toEqual(ideal.calls.sort());
    });
    await fc.assert(property, { seed: 8, numRuns: 10, endOnFailure: true });
  },
);
