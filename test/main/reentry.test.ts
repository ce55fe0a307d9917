// Users' getters and setters run in the middle of the runtime's own work, and may call it.
import { by, from, moveBy, targeted, to, type Action, type Runtime } from 'tickwright';
import { describe, expect } from 'vitest';
import { until } from '../support/runtimes.js';
import { manualSuite, pass, suite, watched } from '../support/suite.js';

const manual = manualSuite();
const realtime = suite({});
const slide = moveBy(1, { x: 100, y: 100 });

/** A target that calls `onRead` whenever its `y` or `hp` is read. */
function withGetter(onRead: () => void) {
  const values = { y: 2, hp: 3 };
  const property = (key: 'y' | 'hp') => ({
    get: () => (onRead(), values[key]),
    set: (value: number) => (values[key] = value),
  });
  const target = { x: 1 } as { x: number; y: number; hp: number };
  return {
    values,
    target: Object.defineProperties(target, { y: property('y'), hp: property('hp') }),
  };
}

/** A target that calls `onWrite` after each write of its `x`. */
function withSetter(onWrite: () => void) {
  let x = 0;
  return {
    y: 0,
    opacity: 1,
    get x() {
      return x;
    },
    set x(value: number) {
      x = value;
      onWrite();
    },
  };
}

describe('a getter that the start of a run calls', () => {
  const step = by(1, { x: 10, y: 10, hp: 10 });
  const starts: Record<string, (runtime: Runtime, target: object) => unknown> = {
    'with no options': (runtime, target) => runtime.run(target, by(1, { x: 10, y: 10 })),
    'with options': (runtime, target) => runtime.run(target, step as Action<never>, { tag: 'a' }),
    'on a list': (runtime, target) => runtime.run([target], step as Action<never>),
    'in a scope': (runtime, target) => runtime.scope().run(target, step as Action<never>),
    'through targeted': (runtime, target) => runtime.play(targeted(target, step as Action<never>)),
  };
  const calls: Record<string, (runtime: Runtime, other: { x: number; y: number }) => unknown> = {
    set: (runtime, other) => runtime.set(other, { x: 500 }),
    run: (runtime, other) => runtime.run(other, to(0, { x: 500 })),
    'stop and set': (runtime, other) => (runtime.stop(other), runtime.set(other, { x: 500 })),
  };
  for (const [how, start] of Object.entries(starts)) {
    for (const [name, call] of Object.entries(calls)) {
      manual(`may call ${name} on another target, ${how}`, async (runtime) => {
        const other = { x: 0, y: 0 };
        runtime.run(other, to(4, { x: 100, y: 100 }));
        await runtime.advance(0.25);
        const { target, values } = withGetter(() => call(runtime, other));
        start(runtime, target);
        await runtime.advance(1);
        expect([target.x, values.y, other.x]).toEqual([11, 12, 500]);
      });
    }
  }

  for (const options of [undefined, {}]) {
    manual(
      `may set a channel that was read already, ${options ? 'with' : 'without'} options`,
      async (runtime) => {
        const { target } = withGetter(() => runtime.set(target, { x: 50 }));
        runtime.run(target, slide, options);
        await runtime.advance(1);
        expect(target.x).toBe(150);
      },
    );
  }

  manual("may abort the run's signal", async (runtime) => {
    const controller = new AbortController();
    const { target } = withGetter(() => controller.abort());
    const playback = runtime.run(target, slide, { signal: controller.signal });
    await runtime.advance(1);
    expect([playback.state, target.x]).toEqual(['stopped', 1]);
  });
});

describe.each(['a seek', 'a finish', 'a frame'])(
  'a setter that runs while %s is written',
  (kind) => {
    /** Moves two targets on from 25. The first setter to run calls `call` with them, its own first. */
    async function write(
      runtime: Runtime,
      call: (targets: { y: number }[]) => void,
      action = slide,
    ) {
      let armed = false;
      const targets = [0, 1].map(() => {
        const target = withSetter(() => {
          if (!armed) return;
          armed = false;
          if (targets[0] !== target) targets.reverse();
          call(targets);
        });
        return target;
      });
      const playback = runtime.run(targets, action, { keep: true });
      await runtime.advance(0.25);
      armed = true;
      if (kind === 'a seek') playback.seek(0.5);
      if (kind === 'a finish') playback.finish();
      await (kind === 'a frame' ? runtime.step(16) : runtime.step(0));
      expect(armed).toBe(false);
      return targets;
    }

    for (const [channels, action] of Object.entries({
      'x and y': to(1, { x: 100, y: 100 }),
      'x, y and opacity': to(1, { x: 100, y: 100, opacity: 0 }),
    }) as [string, Action<never>][]) {
      for (const [whose, index] of [
        ['its own target', 0],
        ['a later target', 1],
      ] as const) {
        manual(`can set ${whose}, on ${channels}`, async (runtime) => {
          const targets = await write(runtime, (all) => runtime.set(all[index], { y: -5 }), action);
          expect(targets[index].y).toBe(-5);
          await runtime.advance(0.25);
          expect(targets[index].y).toBe(-5);
        });

        manual(`can stop ${whose}, on ${channels}`, async (runtime) => {
          const targets = await write(runtime, (all) => runtime.stop(all[index]), action);
          expect(targets[index].y).toBe(25);
          await runtime.advance(0.25);
          expect(targets[index].y).toBe(25);
        });
      }
    }

    manual(
      "can stop a target whose slot a new run takes, and the old run's values stay off",
      async (runtime) => {
        const newcomer = { x: 1000, y: 1000 };
        await write(runtime, (all) => {
          runtime.stop(all[1]);
          runtime.run(newcomer, slide);
        });
        expect(Math.min(newcomer.x, newcomer.y)).toBeGreaterThanOrEqual(1000);
      },
    );

    manual('can start thousands of runs, and then set a later target', async (runtime) => {
      const targets = await write(runtime, (all) => {
        runtime.run(
          Array.from({ length: runtime.stats().nodes + 5000 }, () => ({})),
          slide,
        );
        runtime.set(all[1], { y: -5 });
      });
      expect(targets[1].y).toBeLessThan(0);
    });
  },
);

manual(
  "a setter that gives its slot to another target and throws does not stop that one's run",
  async (runtime, errors) => {
    const newcomer = { x: 0, y: 0 };
    const target = withSetter(() => {
      runtime.stop(target);
      runtime.run(newcomer, slide);
      throw new Error('a broken setter');
    });
    runtime.run(target, slide);
    await runtime.step(2);
    await runtime.advance(1);
    expect([newcomer.x, errors.splice(0).map(({ message }) => message)]).toEqual([
      100,
      ['a broken setter'],
    ]);
  },
);

manual(
  'a setter that stops a from as it shows its start leaves nothing behind',
  async (runtime) => {
    const target = withSetter(() => runtime.stop());
    const playback = runtime.run([target, { x: 0 }], from(1, { x: -50 }));
    await runtime.advance(0.5);
    expect([playback.state, runtime.stats().nodes]).toEqual(['stopped', 0]);
  },
);

for (const control of ['set', 'stop']) {
  realtime(`a setter that a seek calls can ${control} a target of another run`, async (runtime) => {
    const other = watched();
    runtime.run(other, to(1000, { x: 1e6 }));
    let writesAtCall = NaN;
    const target = withSetter(() => {
      if (target.x < 50 || writesAtCall >= 0) return;
      if (control === 'set') runtime.set(other, { x: -5 });
      else runtime.stop(other);
      writesAtCall = other.writes.length;
    });
    const playback = runtime.run(target, moveBy(1000, { x: 100 }), { paused: true });
    await until(() => other.x > 0);
    playback.seek(750);
    await until(() => writesAtCall >= 0);
    await pass(runtime);
    expect(other.writes.slice(writesAtCall).filter((x) => x !== -5)).toEqual([]);
  });
}
