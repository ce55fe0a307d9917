import fc from 'fast-check';
import { moveBy, moveTo, type Playback, type Runtime } from 'tickwright';
import { expect } from 'vitest';
import { nextPaint } from '../../support/frames.js';
import { stall, until } from '../../support/runtimes.js';
import { microtasks, suite } from '../../support/suite.js';
import { box, matrixOf } from '../compositor/stage.js';
import { Model, type ModelRun } from './model.js';

const live = suite({ tickRate: 120 });

/** At these speeds, a command that is dated one frame off puts the target 4 px or more off for good. */
const TOLERANCE_PX = 2;
/** A date that is this old, in seconds, is near the age at which the runtime gives it up. */
const OLDEST_DATE = 0.08;

const command = fc.record({
  verb: fc.constantFrom('by', 'by', 'to', 'to', 'set', 'stop', 'pause', 'resume', 'speed'),
  seconds: fc.constantFrom(0.21, 0.37, 0.6),
  pace: fc.constantFrom(-400, -250, 250, 400),
  pick: fc.nat(5),
  /** What comes between this command and the next. */
  gap: fc.constantFrom('nothing', 'frame', 'frame', 'timer', 'short stall', 'long stall'),
});
type Command = typeof command extends fc.Arbitrary<infer C> ? C : never;

/** A target, and the test's own way to tell the time on screen for it, in seconds of `performance.now()`. */
interface Scene {
  readonly target: object;
  /** A target that is further than this from the model may still be waiting for the engine's answer. */
  readonly settledPx: number;
  /** Whether a run's `time` is that of the frame, so that it can be held to the model too. */
  readonly hasFrameTimes: boolean;
  /** The date of a command that is given now, or NaN if the machine kept the test from telling. */
  date(): number;
  /** Waits for a frame, and returns its time and the target's x in it. */
  look(): Promise<[time: number, x: number]>;
}

const scenes: Record<string, (runtime: Runtime) => Promise<Scene>> = {
  async objects(runtime) {
    const [ruler, target] = [{ x: 0 }, { x: 0 }];
    // With nothing streamed in the last frame, the ruler is dated from the present.
    await nextPaint();
    const began = performance.now() / 1000;
    runtime.run(ruler, moveBy(600, { x: 600 }));
    await until(() => ruler.x > 0.05);
    const date = () => began + ruler.x;
    return {
      target,
      settledPx: 0.05,
      hasFrameTimes: true,
      date,
      look: () => nextPaint().then(() => [date(), target.x]),
    };
  },
  async elements(runtime) {
    const target = box();
    const other = runtime.run(box(), moveBy(600, { x: 600 }));
    await other.ready;
    return {
      target,
      settledPx: TOLERANCE_PX,
      hasFrameTimes: false,
      date() {
        // A task has one time, which the runtime reads when it first needs it. Asking for a run's time makes that now.
        const before = performance.now();
        expect(other.time).toBeGreaterThanOrEqual(0);
        return performance.now() - before < 0.5 ? before / 1000 : NaN;
      },
      look: () => nextPaint().then((timestamp) => [timestamp / 1000, matrixOf(target).e]),
    };
  },
};

/** Plays the commands on a runtime and on the model, and says whether the machine let all dates stand. */
async function play(runtime: Runtime, scene: Scene, commands: Command[]): Promise<boolean> {
  const { target } = scene;
  await scene.look();
  let date = scene.date();
  if (Number.isNaN(date)) return false;
  const model = new Model(date);
  const runs: [Playback, ModelRun][] = [];

  function give({ verb, seconds, pace, pick }: Command) {
    const [playback, run] = runs[pick % runs.length] ?? [];
    if (verb === 'by' || verb === 'to') {
      const x = pace * seconds + (verb === 'to' ? Math.round(model.valueAt(date)) : 0);
      const action = (verb === 'to' ? moveTo : moveBy)(seconds, { x });
      runs.push([runtime.run(target, action), model.start(verb === 'to', seconds, x)]);
    } else if (verb === 'set') {
      runtime.set(target, { x: pace });
      model.set(pace);
      expect(runtime.get(target, 'x')).toBeCloseTo(pace, 0);
    } else if (!playback || !run) return;
    else if (verb === 'speed') playback.speed = run.speed = pace > 0 ? 1.5 : 0.5;
    else {
      playback[verb]();
      if (verb === 'stop') model.stop(run);
      else run.paused = verb === 'pause';
    }
  }

  /** Where two runs cancel out, only their times tell a target that is still waiting from one that is not. */
  function errorOfTimes(time: number): number {
    const errors = runs
      .filter(([playback]) => scene.hasFrameTimes && playback.state === 'running')
      .map(([playback, run]) => Math.abs((playback.time - model.timeAt(run, time)) * run.slope));
    return Math.max(0, ...errors);
  }

  /** A late engine may be a few frames behind, but a wrong date leaves the target off for good. */
  async function expectAgreement(after: string) {
    let error = Infinity;
    for (let frame = 0; frame < 30 && error > scene.settledPx; frame++) {
      const [time, x] = await scene.look();
      if (time > date) error = Math.max(Math.abs(x - model.valueAt(time)), errorOfTimes(time));
    }
    expect(error, after).toBeLessThanOrEqual(TOLERANCE_PX);
  }

  let began = NaN;
  for (const [index, each] of commands.entries()) {
    if (Number.isNaN(began)) {
      began = performance.now();
      date = scene.date();
      if (Number.isNaN(date)) return false;
      model.goTo(date);
    }
    give(each);
    if (each.gap === 'nothing' && index < commands.length - 1) continue;
    await microtasks();
    // The test has read its clock once for the whole task, which must therefore be short.
    const now = performance.now();
    if (now - began > 15 || now / 1000 - date > OLDEST_DATE) return false;
    began = NaN;
    if (each.gap.endsWith('stall')) stall(each.gap === 'long stall' ? 130 : 30);
    await expectAgreement(`after command ${index}`);
    if (each.gap === 'timer') await new Promise((resolve) => setTimeout(resolve, each.pick));
  }
  await until(() => runs.every(([playback]) => playback.state !== 'running'));
  await expectAgreement('at the end');
  return true;
}

for (const [kind, makeScene] of Object.entries(scenes)) {
  const name = `random commands and stalls move ${kind} as the rules say`;
  live(
    name,
    async (runtime) => {
      const lists = fc.array(command, { minLength: 6, maxLength: 12 });
      let played = 0;
      for (const commands of fc.sample(lists, { seed: 31, numRuns: 60 })) {
        const scene = await makeScene(runtime);
        await play(runtime, scene, commands).then(
          (counts) => (played += Number(counts)),
          (cause) => expect.fail(`${cause.message}: ${JSON.stringify(commands)}`),
        );
        runtime.stop();
        if (played === 5) return;
      }
      expect.fail('The machine stalled too often.');
    },
    90_000,
  );
}
