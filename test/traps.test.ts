// Faults that users have met in other animation libraries. Those about hidden tabs are in
// main/hidden.browser.test.ts, and those about clocks in main/even-motion and worker/faults.
import { callFunc, delay, ease, moveBy, moveTo, place, repeat, repeatForever } from 'tickwright';
import { rotateBy, rotateTo, sequence, spawn, tintTo } from 'tickwright';
import { expect } from 'vitest';
import { manualSuite, near, testMotions, watched } from './support/suite.js';

const manual = manualSuite();

// prettier-ignore
testMotions(manual, [
  ['rotateTo goes the short way', () => rotateTo(1, 10), { rotation: 350 }, [[0.5, { rotation: 360 }], [1, { rotation: 370 }]]],
  ['rotateBy goes the long way', () => rotateBy(1, 720), { rotation: 0 }, [[0.5, { rotation: 360 }], [1, { rotation: 720 }]]],
  ['a tint passes through no other hue', () => tintTo(1, { r: 255, g: 0, b: 0 }), { r: 255, g: 255, b: 255 }, [[0.25, { r: 255, g: 191.25, b: 191.25 }], [0.5, { r: 255, g: 127.5, b: 127.5 }]]],
]);

for (const [ticks, timeScale] of [
  [64, 1],
  [1, 64],
] as const) {
  manual(`a second in ${ticks} ticks loses no lap`, async (runtime) => {
    const node = { x: 0 };
    runtime.timeScale = timeScale;
    runtime.run(node, repeatForever(moveBy(0.2, { x: 10 })));
    await runtime.step(1 + ticks);
    expect(node).toEqual(near({ x: 50 }, 9));
  });
}

manual('a repeated instant fires that many times, then ends', async (runtime) => {
  let calls = 0;
  const playback = runtime.play(
    repeat(
      callFunc(() => calls++),
      10,
    ),
  );
  await runtime.step();
  expect([calls, playback.state]).toEqual([10, 'finished']);
});

manual('a repeat in a sequence takes its whole time', async (runtime) => {
  const times: number[] = [];
  const end = callFunc(() => times.push(playback.time));
  const playback = runtime.play(sequence(repeat(delay(2), 4), end, delay(1)));
  await runtime.advance(9);
  expect(times).toEqual([8]);
});

manual('spawned callbacks fire once each, in order', async (runtime) => {
  const order: number[] = [];
  runtime.play(spawn(...[0, 1, 2, 3, 4].map((i) => callFunc(() => order.push(i)))));
  await runtime.step(3);
  expect(order).toEqual([0, 1, 2, 3, 4]);
});

manual('an endless loop calls back on each lap', async (runtime) => {
  const times: number[] = [];
  const call = callFunc(() => times.push(playback.time));
  const playback = runtime.play(repeatForever(sequence(call, delay(1))));
  await runtime.advance(3.5);
  expect(times).toEqual([0, 1, 2, 3]);
});

for (const easing of ['backInOut', 'elasticIn', 'elasticOut', 'bounceOut'] as const) {
  manual(`${easing} over a repeated sequence ends exactly, one call a lap`, async (runtime) => {
    const node = { x: 0 };
    let calls = 0;
    const lap = sequence(
      moveBy(0.2, { x: 10 }),
      callFunc(() => calls++),
      moveBy(0.1, { x: 5 }),
    );
    runtime.run(node, ease(repeat(lap, 3), easing));
    await runtime.advance(1);
    expect([node.x, calls]).toEqual([45, 3]);
  });
}

manual('a move of no duration lands and ends', async (runtime) => {
  const node = watched();
  const playback = runtime.run(node, moveTo(0, { x: 100 }));
  await runtime.step();
  expect([new Set(node.writes), playback.state]).toEqual([new Set([100]), 'finished']);
});

manual('children of no length run, and a seek to 0 is kept', async (runtime) => {
  const node = { x: 0, y: 0 };
  const instants = sequence(sequence(place({ y: 1 }), moveBy(0, { y: 1 })));
  const playback = runtime.run(node, sequence(instants, moveBy(1, { x: 64 })));
  await runtime.advance(0.5);
  expect(node).toEqual({ x: 32, y: 2 });
  playback.pause();
  playback.seek(0);
  playback.resume();
  await runtime.advance(0.125);
  expect(node).toEqual({ x: 8, y: 2 });
});

manual('a chained step starts from the value then current', async (runtime) => {
  const node = { x: 0 };
  const chain = repeat(sequence(moveTo(1, { x: 100 }), moveTo(1, { x: 40 })), 2);
  const seen: unknown[] = [];
  for (const start of [0, -100]) {
    node.x = start;
    runtime.run(node, chain);
    for (const seconds of [0.5, 2, 1.5]) {
      await runtime.advance(seconds);
      seen.push(node.x);
    }
  }
  expect(seen).toEqual([50, 70, 40, 0, 70, 40]);
});

manual('resume does not jump when the speed is not 1', async (runtime) => {
  const node = { x: 0 };
  const playback = runtime.run(node, moveBy(1, { x: 128 }));
  playback.speed = 0.5;
  await runtime.advance(1);
  playback.pause();
  await runtime.advance(2);
  playback.resume();
  await runtime.step();
  expect(node.x).toBe(65);
});
