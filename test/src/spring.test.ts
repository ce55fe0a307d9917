import { callFunc, delay, moveBy, repeat, sequence, speed, springTo, yoyo } from 'tickwright';
import { expect } from 'vitest';
import { manualSuite } from '../support/suite.js';

const manual = manualSuite();

interface Physics {
  stiffness: number;
  damping: number;
  mass: number;
}

/** Integrates the spring in small steps, where the engine uses a closed form. */
function simulate(state: { x: number; v: number }, goal: number, spring: Physics, time: number) {
  const dt = time / 20_000;
  for (let i = 0; i < 20_000; i++) {
    state.x += (state.v * dt) / 2;
    state.v +=
      ((spring.stiffness * (goal - state.x) - spring.damping * state.v) / spring.mass) * dt;
    state.x += (state.v * dt) / 2;
  }
  return state.x;
}

const bouncy = { stiffness: 200, damping: 8, mass: 1 };
const springs: Record<string, Physics & { velocity?: number }> = {
  underdamped: bouncy,
  'critically damped': { stiffness: 100, damping: 20, mass: 1 },
  overdamped: { stiffness: 100, damping: 50, mass: 2 },
  'thrown away from its goal': { ...bouncy, velocity: -900 },
};

for (const [name, spring] of Object.entries(springs)) {
  manual(`a spring, ${name}, obeys its equation and ends exactly`, async (runtime) => {
    const node = { x: 0 };
    const state = { x: 0, v: spring.velocity ?? 0 };
    let calls = 0;
    const action = sequence(
      springTo({ x: 100 }, spring),
      callFunc(() => calls++),
    );
    const playback = runtime.run(node, action);
    for (let i = 0; i < 4; i++) {
      await runtime.advance(0.125);
      expect(node.x).toBeCloseTo(simulate(state, 100, spring, 0.125), 1);
    }
    await runtime.advance(playback.duration - 0.5);
    expect([node.x, calls, playback.state]).toEqual([100, 1, 'finished']);
  });
}

manual('a spring takes over the velocity of the run it replaces', async (runtime) => {
  const node = { x: 0 };
  runtime.run(node, moveBy(1, { x: 400 }), { tag: 'move' });
  await runtime.advance(0.25);
  runtime.run(node, springTo({ x: 100 }, bouncy), { tag: 'move', replace: true });
  await runtime.advance(0.125);
  expect(node.x).toBeCloseTo(simulate({ x: 100, v: 400 }, 100, bouncy, 0.125), 1);
});

manual(
  'a faster spring takes over the same velocity, from a run or from a step',
  async (runtime) => {
    const [replaced, chained] = [{ x: 0 }, { x: 0 }];
    const faster = speed(springTo({ x: 100 }, bouncy), 2);
    runtime.run(replaced, moveBy(1, { x: 400 }), { tag: 'move' });
    runtime.run(chained, sequence(speed(moveBy(1, { x: 100 }), 4), faster));
    await runtime.advance(0.25);
    runtime.run(replaced, faster, { tag: 'move', replace: true });
    await runtime.advance(0.0625);
    // By the spring's own time, which is twice as fast, 400 a second is 200.
    const expected = simulate({ x: 100, v: 200 }, 100, bouncy, 0.125);
    expect(replaced.x).toBeCloseTo(expected, 1);
    expect(chained.x).toBeCloseTo(expected, 1);
  },
);

manual('the laps of a faster spring do not gain speed', async (runtime) => {
  const node = { x: 0 };
  runtime.run(node, repeat(speed(yoyo(springTo({ x: 10 }, { duration: 0.25 })), 2), 40));
  await runtime.advance(0.0625);
  const inFirstLap = node.x;
  await runtime.advance(39 * 0.25);
  expect(node.x).toBeCloseTo(inFirstLap, 1);
});

manual('a spring that follows a spring starts from rest', async (runtime) => {
  const [chained, alone] = [{ x: 0 }, { x: 100 }];
  const { duration } = runtime.run({ x: 0 }, springTo({ x: 100 }));
  runtime.run(chained, sequence(springTo({ x: 100 }), springTo({ x: 0 })));
  runtime.run(alone, sequence(delay(duration), springTo({ x: 0 })));
  await runtime.advance(1);
  for (let tick = 0; tick < 8; tick++) {
    await runtime.step(2);
    expect(chained.x).toBeCloseTo(alone.x, 6);
  }
  expect(chained.x).toBeLessThan(50);
});

manual('a spring on a channel at rest starts with no velocity', async (runtime) => {
  const node = { x: 0, y: 0 };
  runtime.run(node, moveBy(9, { y: 1 }));
  runtime.run(node, moveBy(0.25, { x: 100 }));
  await runtime.advance(0.5);
  runtime.run(node, springTo({ x: 0 }, bouncy));
  await runtime.advance(0.125);
  expect(node.x).toBeCloseTo(simulate({ x: 100, v: 0 }, 0, bouncy, 0.125), 1);
});

for (const options of [{}, { tag: 'chase', replace: true }]) {
  const how = 'tag' in options ? 'with replace' : 'without replace';
  manual(`retargeted every tick ${how}, it follows and nothing piles up`, async (runtime) => {
    const node = { x: 0 };
    const state = { x: 0, v: 0 };
    for (let tick = 0; tick < 96; tick++) {
      const goal = 100 * Math.sin(tick / 16);
      runtime.run(node, springTo({ x: goal }, bouncy), options);
      await runtime.step();
      // The model may be one tick ahead, which at its fastest is 8 units.
      expect(Math.abs(node.x - simulate(state, goal, bouncy, 1 / 64)), `tick ${tick}`).toBeLessThan(
        8,
      );
      expect(runtime.playbacks(node).length).toBeLessThanOrEqual(2);
    }
  });
}
