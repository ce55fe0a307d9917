import fc from 'fast-check';
import { callFunc, createRuntime, jumpBy, moveBy, sequence } from 'tickwright';
import type { Playback, Runtime } from 'tickwright';
import { expect, onTestFinished } from 'vitest';
import { stall, workerTransports } from '../../support/runtimes.js';
import { microtasks, pass, suite } from '../../support/suite.js';

const live = suite({ tickRate: 120 }, workerTransports);

const SECONDS = 1000;
const timer = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

const gaps = {
  nothing() {},
  microtasks,
  'short timer': () => timer(1),
  'long timer': () => timer(25),
  frame: () => new Promise(globalThis.requestAnimationFrame ?? ((done) => setTimeout(done, 16))),
  'short stall': () => stall(30),
  'long stall': () => stall(130),
};

type Gap = keyof typeof gaps;
const gap = fc.constantFrom(...(Object.keys(gaps) as Gap[]));

const commands = fc.array(
  fc.record({
    // The page can compute a `moveBy` itself, but must wait for the engine to show a `jumpBy`.
    verb: fc.constantFrom('moveBy', 'jumpBy', 'set', 'stop', 'pause', 'resume', 'look'),
    pace: fc.constantFrom(-700, -300, 500, 1100),
    pick: fc.nat(5),
    gap,
  }),
  { minLength: 4, maxLength: 14 },
);
type Commands = typeof commands extends fc.Arbitrary<infer C> ? C : never;

/** At any moment, the target is where its runs' times say, and no command adds or takes away distance. */
async function play(runtime: Runtime, list: Commands): Promise<void> {
  const target = { x: 0, y: 0 };
  const runs: [Playback, pace: number][] = [];
  let origin = 0;
  const covered = () => runs.reduce((sum, [{ time }, pace]) => sum + time * pace, 0);
  const story: string[] = [];
  const check = () => expect(target.x, story.join(', ')).toBeCloseTo(origin + covered(), 2);

  for (const { verb, pace, pick, gap } of list) {
    const index = pick % runs.length;
    const by = { x: pace * SECONDS };
    if (verb === 'moveBy') runs.push([runtime.run(target, moveBy(SECONDS, by)), pace]);
    else if (verb === 'jumpBy') runs.push([runtime.run(target, jumpBy(SECONDS, by, 0, 1)), pace]);
    else if (verb === 'set') {
      origin = pace - covered();
      runtime.set(target, { x: pace });
    } else if (verb !== 'look') runs[index]?.[0][verb]();
    story.push(`${verb} ${/By/.test(verb) ? pace : index}`);
    check();
    await gaps[gap]();
    story.push(gap);
    check();
  }
  await pass(runtime);
  check();
  runtime.stop();
}

let seed = 0;

live('a target shows what the times of its runs say, whatever the commands', async (runtime) => {
  for (const list of fc.sample(commands, { seed: seed++, numRuns: 5 })) await play(runtime, list);
});

/** Runs actions on some targets, and checks what each kind of callback saw last. */
async function expectEndsSeen(runtime: Runtime, gap: Gap, seconds: number): Promise<void> {
  const endings = [moveBy(seconds, { x: 50 }), jumpBy(seconds, { x: 50 }, 5, 1)].flatMap((move) =>
    [false, true].map(async (calls) => {
      const target = { x: 0, y: 0 };
      const seen = { update: NaN, call: calls ? NaN : 50 };
      const look = callFunc(() => (seen.call = target.x));
      const onUpdate = () => void (seen.update = target.x);
      await runtime.run(target, calls ? sequence(move, look) : move, { onUpdate }).finished;
      return { ...seen, end: target.x };
    }),
  );
  await gaps[gap]();
  expect(await Promise.all(endings)).toEqual(Array(4).fill({ update: 50, call: 50, end: 50 }));
}

const endings = fc.tuple(gap, fc.constantFrom(0.004, 0.02, 0.1, 0.4));

live('onUpdate, callbacks and endings see the end values', async (runtime) => {
  for (const each of fc.sample(endings, { seed: seed++, numRuns: 4 }))
    await expectEndsSeen(runtime, ...each);
});

live(
  'they see them too where the run is over before the worker has loaded',
  async (_, __, transport) => {
    const runtime = createRuntime({ transport });
    onTestFinished(() => runtime.dispose());
    await expectEndsSeen(runtime, ...fc.sample(endings, { seed: seed++, numRuns: 1 })[0]!);
  },
);
