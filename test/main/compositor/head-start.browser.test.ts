import * as tw from 'tickwright';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { nextPaint, onSmoothPage } from '../../support/frames.js';
import { stall, testRuntime, transports, until } from '../../support/runtimes.js';
import { microtasks } from '../../support/suite.js';
import { animationsOf, box, handedOver, matrixOf, viewer } from './stage.js';

const { ease, fadeTo, from, keyframes, moveBy, moveTo, repeatForever, sequence, spawn, to } = tw;

const opacityOf = (element: Element) => Number(getComputedStyle(element).opacity);

/** Pixels a second at a time of the document. */
function velocityAt(element: Element, time: number) {
  const at = viewer(animationsOf(element)[0]!);
  return (at(time + 50).matrix.e - at(time).matrix.e) * 20;
}

describe.each(transports)('on the %s transport', (transport) => {
  test.each([
    ['a tween', () => ease(moveBy(5, { x: 500 }), 'backOut')],
    ['keyframes', () => keyframes(5, { x: [0, 300, 100] })],
    ['a spring', () => tw.springTo({ x: 300 }, { stiffness: 2, damping: 1 })],
    ['a sequence', () => sequence(moveBy(2, { x: 200 }), spawn(moveBy(2, { x: 9 }), fadeTo(1, 0)))],
    ['a loop', () => repeatForever(tw.yoyo(moveBy(2, { x: 200 })))],
    ['an entrance', () => from(5, { x: -300 })],
    ['an enter that waits', () => sequence(tw.delay(0.1), tw.enter(5, { x: -300 }))],
    ['eased keyframes', () => keyframes(5, { x: [0, 300, 100] }, { easing: 'backOut' })],
  ])(
    '%s is a Web Animation before there is an engine, and its plan goes on from it',
    async (_, make) => {
      const runtime = testRuntime({ transport });
      const element = box();
      const playback = runtime.run(element, make());
      await microtasks();
      expect(runtime.transport).toBe('pending');
      const headStart = viewer(animationsOf(element)[0]!);
      const began = performance.now();
      expect(headStart(began + 500).matrix.e - headStart(began).matrix.e).toBeGreaterThan(20);
      const planned = viewer(await handedOver(playback, element));
      for (const time of [50, 300, 900].map((ms) => performance.now() + ms))
        expect(Math.abs(planned(time).matrix.e - headStart(time).matrix.e)).toBeLessThan(1);
    },
  );

  test('the start of many elements computes no style between their animations', async () => {
    const runtime = testRuntime({ transport });
    const elements = Array.from({ length: 20 }, () => box());
    for (const element of elements) runtime.run(element, moveBy(100, { x: 100, y: 50 }));
    const reads = vi.spyOn(window, 'getComputedStyle');
    onTestFinished(() => reads.mockRestore());
    await microtasks();
    expect(reads).not.toHaveBeenCalled();
    expect(elements.filter((element) => !element.getAnimations().length)).toEqual([]);
  });

  test('each element of a stagger has its animation at once', async () => {
    const elements = [box(), box(), box()];
    testRuntime({ transport }).run(elements, moveBy(5, { x: 500 }), { stagger: 0.5 });
    await microtasks();
    const time = performance.now() + 2000;
    const [a, b, c] = elements.map((each) => viewer(animationsOf(each)[0]!)(time).matrix.e);
    expect([a! - b!, b! - c!]).toEqual([expect.closeTo(50, 0), expect.closeTo(50, 0)]);
  });

  test('a run over a running one shows before the engine answers', async () => {
    const runtime = testRuntime({ transport });
    const element = box();
    await runtime.run(element, moveBy(100, { x: 10_000 })).ready;
    runtime.run(element, moveBy(100, { x: 5000 }));
    await microtasks();
    expect(velocityAt(element, performance.now() + 200)).toBeCloseTo(150, 0);
  });

  test('runs that are over before the engine has loaded leave their sum', async () => {
    const runtime = testRuntime({ transport });
    const element = box();
    const jump = (seconds: number) => runtime.run(element, tw.jumpBy(seconds, { x: 10 }, 5, 1));
    const runs = [runtime.run(element, moveBy(0.1, { x: 10 })), jump(0.3)];
    await microtasks();
    stall(120);
    runtime.timeScale = 40;
    runs.push(jump(0.1));
    await microtasks();
    stall(50);
    await Promise.all(runs.map(({ finished }) => finished));
    expect(matrixOf(element).e).toBeCloseTo(30, 2);
  });

  test('the streamed and the compositor properties of one run are in step', async () => {
    const runtime = testRuntime({ transport });
    await runtime.ready;
    // The bound below is 25 ms of the motion, so a longer wait for a frame or a tick is a stall here.
    await onSmoothPage(
      async () => {
        const element = box('height: 200px');
        const playback = runtime.run(element, from(0.5, { opacity: 0, height: 0 }));
        let frames = 0;
        for (await nextPaint(); playback.state === 'running'; await nextPaint()) {
          const height = element.getBoundingClientRect().height / 200;
          expect(Math.abs(opacityOf(element) - height)).toBeLessThan(0.05);
          frames++;
        }
        expect(frames).toBeGreaterThan(3);
      },
      runtime,
      25,
    );
  });

  test('a frame that is drawn late does not show streamed values far ahead of the compositor', async () => {
    const runtime = testRuntime({ transport });
    await runtime.ready;
    // A machine that holds the frame up much longer leaves the reader no values that old, and the scene is played again.
    await onSmoothPage(async () => {
      const element = box('height: 200px');
      await nextPaint();
      const painted = nextPaint();
      await new Promise((resolve) => setTimeout(resolve));
      // The frame is stamped during the first stall, before the run starts, and is drawn after the second.
      stall(20);
      runtime.run(element, from(1, { opacity: 0, height: 0 }));
      stall(27);
      await painted;
      const leadMs = 1000 * (element.getBoundingClientRect().height / 200 - opacityOf(element));
      expect(leadMs).toBeLessThan(25);
    }, runtime);
  });

  test('a streamed entrance that follows an ending has moved before the engine answers', () =>
    onSmoothPage(async () => {
      const runtime = testRuntime({ transport });
      await runtime.run({ x: 0 }, moveBy(100, { x: 1 })).ready;
      const element = box('height: 20000px');
      await runtime.run({ x: 0 }, moveBy(0.1037, { x: 1 })).finished;
      runtime.run(element, from(0.1, { height: 0 }));
      await microtasks();
      expect(element.offsetHeight).toBeGreaterThan(0);
      expect(element.offsetHeight).toBeLessThan(20_000);
    }));

  test('a loop whose speed is tweened slows evenly', () =>
    onSmoothPage(async () => {
      const runtime = testRuntime({ transport });
      const element = box();
      const loop = runtime.run(element, repeatForever(moveBy(1, { x: 330 })));
      await loop.ready;
      const slowing = runtime.run(loop, to(0.5, { speed: 0.2 }));
      let [time, x] = [await nextPaint(), matrixOf(element).e];
      while (slowing.state === 'running') {
        const [nextTime, nextX] = [await nextPaint(), matrixOf(element).e];
        const speed = (nextX - x) / (nextTime - time) / 0.33;
        expect(Math.abs(speed - loop.speed)).toBeLessThan(0.25);
        expect(speed).toBeGreaterThan(0.1);
        [time, x] = [nextTime, nextX];
      }
    }));

  test.each([
    ['the page can pose', sequence(moveTo(1, { x: 100 }), moveTo(1, { x: 200 }))],
    ['the engine has baked', tw.jumpBy(2, { x: 200, y: 0 }, 50, 3)],
  ])('a seek of an action that %s shows before it returns', async (_, action) => {
    const runtime = testRuntime({ transport });
    const element = box();
    const playback = runtime.run(element, action, { paused: true, keep: true });
    await playback.ready;
    for (const time of [0.3, 1.7, 0.9, 2, 0]) {
      playback.seek(time);
      expect(matrixOf(element).e).toBeCloseTo(time * 100, 0);
      await nextPaint();
      expect(matrixOf(element).e).toBeCloseTo(time * 100, 0);
    }
  });

  describe('a run with no head start', () => {
    /** Starts a slow run on some elements. `seekShows` says whether a seek is on the last one when it returns. */
    async function start(count: number, options: tw.RunOptions = {}) {
      const runtime = testRuntime({ transport, compositor: false });
      await runtime.ready;
      const elements = Array.from({ length: count }, () => box());
      const path = tw.bezierTo(1000, [{ x: 100 }, { x: 200 }, { x: 300 }]);
      const playback = runtime.run(elements, path, options);
      await playback.ready;
      function seekShows() {
        playback.seek(500);
        return Math.abs(matrixOf(elements.at(-1)!).e - 150) < 0.5;
      }
      return { runtime, playback, seekShows, last: elements.at(-1)! };
    }

    test.each([
      ['small', 200, {}],
      ['large and paused', 201, { paused: true }],
      ['large and kept', 201, { keep: true }],
    ])('is fitted as it starts if it is %s', async (_, count, options) => {
      expect((await start(count, options)).seekShows()).toBe(true);
    });

    test('is not fitted while it is large and only plays, and a seek then shows with the answer', async () => {
      const { seekShows, last } = await start(201);
      expect(seekShows()).toBe(false);
      await until(() => matrixOf(last).e >= 150);
    });

    test('is fitted once it is paused, however large', async () => {
      const { runtime, playback, seekShows } = await start(201);
      playback.pause();
      // The engine answers in order, so the fit has come by the end of a later run.
      await runtime.play(tw.delay(0.01)).finished;
      expect(seekShows()).toBe(true);
    });
  });

  test('keyframes show their first values before run returns, and hold them while they wait', async () => {
    const runtime = testRuntime({ transport });
    const elements = [box(), box(), box()];
    runtime.run(elements, keyframes(0.1, { opacity: [0, 1] }), { stagger: 30 });
    expect(elements.map(opacityOf)).toEqual([0, 0, 0]);
    await until(() => opacityOf(elements[0]!) === 1);
    await nextPaint();
    expect(elements.map(opacityOf)).toEqual([1, 0, 0]);
  });
});
