import * as tw from 'tickwright';
import { defineAction } from 'tickwright/worker';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { stall, testRuntime, transports, until } from '../../support/runtimes.js';
import { animationsOf, box, effectOf, handedOver, matrixOf, viewer } from './stage.js';

const { callFunc, delay, ease, fadeTo, moveBy, moveTo, repeatForever, rotateBy, sequence } = tw;
const { spawn, targeted, to, yoyo } = tw;

/** 100 px a second, for longer than any test. */
const slide = moveBy(600, { x: 60_000 });
const sway = repeatForever(yoyo(ease(moveBy(0.5, { x: 100 }), 'quadOut')));
const shake = defineAction({
  name: 'shake',
  channels: ['x'],
  update: (_, values) => void (values.x += Math.random()),
});
const inlineX = (element: HTMLElement) => new DOMMatrix(element.style.transform).e;
const timingOf = (animation: Animation) => effectOf(animation).getTiming();

describe.each(transports)('on the %s transport', (transport) => {
  async function begin(action: tw.Action = slide, options: tw.RuntimeOptions = {}) {
    const runtime = testRuntime({ transport, ...options });
    // A short action's head start could be over before a slow machine has loaded the engine.
    if (action !== slide) await runtime.ready;
    const element = box();
    const playback = runtime.run(element, action);
    expect(playback.route).toBe('pending');
    const animation = await handedOver(playback, element);
    return { runtime, element, playback, animation };
  }

  /** Makes a change, and checks that the element is left where its animation had it just then. */
  function expectNoJump(element: HTMLElement, change: () => void) {
    const at = viewer(animationsOf(element)[0]);
    const before = performance.now();
    change();
    const after = performance.now();
    expect(animationsOf(element).filter(({ playbackRate }) => playbackRate)).toEqual([]);
    expect(matrixOf(element).e).toBeGreaterThan(at(before).matrix.e - 1);
    expect(matrixOf(element).e).toBeLessThan(at(after).matrix.e + 1);
    return inlineX(element);
  }

  const replaced = async (element: Element, old?: Animation) => {
    await until(() => animationsOf(element).some((animation) => animation !== old));
    expect(animationsOf(element)).toHaveLength(1);
    return animationsOf(element)[0];
  };

  /** Pixels a second, once an animation is under way. */
  const velocity = (animation: Animation) => {
    const at = viewer(animation);
    const start = animation.startTime as number;
    return Math.round(at(start + 2000).matrix.e - at(start + 1000).matrix.e);
  };

  test('a run ends with its exact values inline and no animation, before anyone is told', async () => {
    const runtime = testRuntime({ transport });
    await runtime.ready;
    const element = box('transform: rotate(720deg)');
    const action = spawn(ease(moveTo(1, { x: 123.25 }), 'sineInOut'), fadeTo(1, 0.25));
    const playback = runtime.run(element, action);
    await handedOver(playback, element, 'opacity');
    expect(await playback.finished).toBe('finished');
    expect(element.getAnimations()).toEqual([]);
    expect([inlineX(element), element.style.opacity]).toEqual([123.25, '0.25']);
    expect(runtime.get(element, 'rotation')).toBe(720);
  });

  test('callbacks fire in order and see their step ended, with no frames asked for and no style written', async () => {
    const seen: number[] = [];
    const note = callFunc((target) => seen.push(runtime.get(target, 'x')));
    const steps = [10, 20, 30].flatMap((x) => [
      ease(moveTo(0.1, { x }), 'sineOut'),
      note,
      delay(0.4),
    ]);
    const { runtime, element } = await begin(sequence(delay(1), ...steps, moveBy(9, { y: 9 })));
    const frames = vi.spyOn(window, 'requestAnimationFrame');
    onTestFinished(() => frames.mockRestore());
    const before = element.style.cssText;
    await until(() => seen.length === 3);
    expect(seen).toEqual([10, 20, 30]);
    expect(frames).not.toHaveBeenCalled();
    expect(element.style.cssText).toBe(before);
  });

  test('get and time follow the screen', async () => {
    const { runtime, element, playback } = await begin();
    await until(() => runtime.get(element, 'x') > 30);
    expect(Math.abs(playback.time * 100 - runtime.get(element, 'x'))).toBeLessThan(1);
  });

  test('stop keeps the value shown, after a block too', async () => {
    const { runtime, element, playback } = await begin();
    stall(300);
    const x = expectNoJump(element, () => playback.stop());
    expect(x).toBeGreaterThan(29);
    await runtime.run(element, moveBy(0.1, { x: 5 })).finished;
    expect(inlineX(element)).toBeCloseTo(x + 5, 3);
  });

  test('pause holds, and resume goes on from there with no distance lost', async () => {
    const { runtime, element, playback } = await begin();
    await until(() => playback.time > 0.2);
    // The resume counts from the moment that the delay ends, however late the page hears of it.
    const resumed = performance.now() + 200;
    const x = expectNoJump(element, () => playback.pause());
    expect(Math.abs(playback.time * 100 - x)).toBeLessThan(1);
    await runtime.run({}, delay(0.2)).finished;
    expect([inlineX(element), animationsOf(element)]).toEqual([x, []]);
    playback.resume();
    const animation = await replaced(element);
    const start = animation.startTime as number;
    const first = viewer(animation)(start).matrix.e;
    // The plan begins some ticks after the resume, and the run goes on from the tick before it.
    expect(first).toBeGreaterThan(x - 1);
    expect(first).toBeLessThan(x + 1 + (start - resumed + 1000 / 60) / 10);
    playback.finish();
    await playback.finished;
    expect(inlineX(element)).toBeCloseTo(60_000, 1);
  });

  test('a finish that a late engine hears of ends the run', async () => {
    const { element, playback } = await begin();
    await until(() => playback.time > 0.1);
    // An inline engine has missed these ticks when the command comes.
    stall(150);
    playback.finish();
    expect(await playback.finished).toBe('finished');
    expect(inlineX(element)).toBeCloseTo(60_000, 1);
  });

  test('set shows at once, and the run carries on from it', async () => {
    const { runtime, element } = await begin();
    runtime.set(element, { x: -5000, y: 7 });
    expect([matrixOf(element).e, matrixOf(element).f]).toEqual([-5000, 7]);
    const animation = await replaced(element);
    expect(matrixOf(element).e).toBeLessThan(-4000);
    expect([matrixOf(element).f, velocity(animation)]).toEqual([7, 100]);
  });

  test.each([
    ['speed', (_: tw.Runtime, playback: tw.Playback) => (playback.speed = 3)],
    ['time scale', (runtime: tw.Runtime) => (runtime.timeScale = 3)],
  ])('a change of %s takes effect at once, and lasts', async (_, change) => {
    const { runtime, element, playback, animation } = await begin();
    const old = viewer(animation);
    const before = performance.now();
    change(runtime, playback);
    const after = performance.now();
    expect([animationsOf(element), velocity(animation)]).toEqual([[animation], 300]);
    // The two lines cross at the moment of the change.
    const gain = (time: number) => viewer(animation)(time).matrix.e - old(time).matrix.e;
    expect(gain(before)).toBeLessThan(0.5);
    expect(gain(after)).toBeGreaterThan(-0.5);
    await until(() => playback.time > 1.5);
    expect(animationsOf(element).map(velocity)).toEqual([300]);
    expect(Math.abs(playback.time * 100 - runtime.get(element, 'x'))).toBeLessThan(1.5);
  });

  test('a set of a channel that no run holds is handed over too', async () => {
    const { runtime, element } = await begin();
    expectNoJump(element, () => runtime.set(element, { y: 7 }));
    expect([velocity(await replaced(element)), matrixOf(element).f]).toEqual([100, 7]);
  });

  test('a speed of 0 leaves the element at rest, inline', async () => {
    const { element, playback } = await begin();
    await until(() => playback.time > 0.2);
    playback.speed = 0;
    await until(
      () =>
        !element.getAnimations().length && Math.abs(inlineX(element) - playback.time * 100) < 0.01,
    );
    expect(inlineX(element)).toBeGreaterThan(15);
  });

  test('a time scale that changes on every frame keeps the element moving', async () => {
    const { runtime, element } = await begin();
    const start = matrixOf(element).e;
    for (let frame = 0; matrixOf(element).e < start + 40; frame++) {
      runtime.timeScale = 1 + (frame % 2);
      await new Promise(requestAnimationFrame);
    }
    expect(animationsOf(element)).toHaveLength(1);
  });

  test('a run played backwards ends at its start', async () => {
    const { element, playback } = await begin();
    playback.seek(1.5);
    playback.speed = -1;
    await replaced(element);
    expect(await playback.finished).toBe('finished');
    expect([inlineX(element), element.getAnimations()]).toEqual([0, []]);
  });

  test('a second run joins the one animation, which plays on until it is replaced', async () => {
    const { runtime, element, animation } = await begin();
    const old = viewer(animation);
    const second = runtime.run(element, moveBy(3, { y: 90 }));
    expect(animation.playState).toBe('running');
    const joined = await handedOver(second, element);
    const later = (joined.startTime as number) + 4000;
    const { matrix } = viewer(joined)(later);
    expect(Math.abs(matrix.e - old(later).matrix.e)).toBeLessThan(1);
    expect(Math.abs(matrix.f - 90)).toBeLessThan(0.5);
  });

  test('when one of two runs ends, its end value is inline and the other plays on', async () => {
    const { runtime, element } = await begin(sway);
    await runtime.run(element, ease(moveTo(0.3, { y: 33.3 }), 'sineOut')).finished;
    expect(runtime.get(element, 'y')).toBe(33.3);
    expect(new DOMMatrix(element.style.transform).f).toBeCloseTo(33.3, 4);
    expect(animationsOf(element)).toHaveLength(1);
    await until(() => timingOf(animationsOf(element)[0]).iterations === Infinity);
  });

  test('a hidden, moved or removed element keeps its time', async () => {
    const { element, playback } = await begin(moveBy(1.5, { x: 50 }));
    element.style.display = 'none';
    box().append(element);
    element.style.display = '';
    expect(animationsOf(element)).toHaveLength(1);
    element.remove();
    expect(await playback.finished).toBe('finished');
    document.body.append(element);
    expect([matrixOf(element).e, element.getAnimations()]).toEqual([50, []]);
  });

  test('other properties are streamed while the transform is handed over', async () => {
    const runtime = testRuntime({ transport });
    const element = box();
    const playback = runtime.run(element, spawn(slide, to(60, { width: '620px' })));
    await playback.ready;
    expect([playback.route, playback.routeReason]).toEqual([
      'stream',
      expect.stringContaining('"width"'),
    ]);
    expect(animationsOf(element)).toHaveLength(1);
    await until(() => parseFloat(element.style.width) > 22);
  });

  test('a run that cannot be handed over takes its property back, and then returns it', async () => {
    const { runtime, element, playback } = await begin();
    const watcher = runtime.run(element, moveBy(60, { y: 600 }), { onUpdate() {} });
    await watcher.ready;
    expect([playback.route, playback.routeReason]).toEqual(['stream', watcher.routeReason]);
    expect(animationsOf(element)).toEqual([]);
    const x = inlineX(element);
    await until(() => inlineX(element) > x + 5);
    watcher.stop();
    await replaced(element);
    expect([playback.route, playback.routeReason]).toEqual(['compositor', undefined]);
  });

  test('a kept run rests inline, and is scrubbed there', async () => {
    const runtime = testRuntime({ transport });
    const element = box();
    const playback = runtime.run(element, moveBy(0.3, { x: 60 }), { keep: true });
    await until(() => inlineX(element) === 60 && !element.getAnimations().length);
    playback.pause();
    playback.seek(0.1);
    await until(() => Math.abs(matrixOf(element).e - 20) < 1e-3);
  });

  test('a run that starts paused is ready with no animation', async () => {
    const element = box();
    await testRuntime({ transport }).run(element, slide, { paused: true }).ready;
    expect(element.getAnimations()).toEqual([]);
  });

  test('revert and dispose leave no animation', async () => {
    const runtime = testRuntime({ transport });
    const scope = runtime.scope();
    const [reverted, left] = [box('opacity: 0.5'), box()];
    const before = reverted.style.cssText;
    await scope.run(reverted, spawn(slide, fadeTo(9, 1))).ready;
    scope.revert();
    expect([reverted.style.cssText, reverted.getAnimations()]).toEqual([before, []]);
    await runtime.run(left, slide).ready;
    expectNoJump(left, () => runtime.dispose());
  });
});

describe('keyframes', () => {
  async function animationFor(action: tw.Action) {
    const element = box();
    return handedOver(testRuntime().run(element, action), element);
  }

  test('an eased tween is one cubic-bezier segment', async () => {
    const animation = await animationFor(ease(moveBy(3, { x: 400, y: 90 }), 'cubicOut'));
    const keyframes = effectOf(animation).getKeyframes();
    expect(keyframes.map(({ easing }) => easing.split('(')[0])).toEqual(['cubic-bezier', 'linear']);
  });

  test.each([
    ['a sway', sway, 1000],
    ['a sway of no whole number of ticks', repeatForever(yoyo(moveBy(0.3711, { x: 90 }))), 742.2],
    ['a spinner', repeatForever(rotateBy(1, 360)), 1000],
    ['quarter turns', repeatForever(rotateBy(0.5, 90)), 2000],
    ['two rhythms', spawn(sway, repeatForever(rotateBy(1.5, 360))), 3000],
    ['a faster sway', tw.speed(sway, 2), 500],
  ])('%s loops natively', async (_, action, duration) => {
    const timing = timingOf(await animationFor(action));
    expect([timing.iterations, timing.duration]).toEqual([Infinity, expect.closeTo(duration, 3)]);
  });

  test('a long staggered tween waits, and is planned to its end in one go', async () => {
    const elements = [box(), box()];
    await testRuntime().run(elements, moveBy(300, { x: 90 }), { stagger: 40 }).ready;
    const [first, second] = elements.map((element) => animationsOf(element)[0]);
    const at = viewer(second);
    const start = (first.startTime as number) + (timingOf(first).duration as number) - 260_000;
    const places = [0, start, start + 100_000, start + 400_000].map((time) => at(time).matrix.e);
    expect(places.map(Math.round)).toEqual([0, 0, 30, 90]);
  });

  test('staggered loops wait, then loop natively at their spacing', async () => {
    const elements = [box(), box(), box()];
    await testRuntime().run(elements, sway, { stagger: 2.01 }).ready;
    const animations = elements.map((element) => animationsOf(element)[0]);
    expect(animations.map((each) => timingOf(each).iterations)).toEqual([
      Infinity,
      Infinity,
      Infinity,
    ]);
    const [, second, third] = animations.map(({ startTime }) => startTime as number);
    expect(Math.abs(third - second - 2010)).toBeLessThan(2);
  });

  test("a spinner's whole turns are counted", async () => {
    const runtime = testRuntime();
    const element = box();
    const playback = runtime.run(element, repeatForever(rotateBy(0.1, 360)));
    await until(() => playback.time > 0.5);
    playback.pause();
    expect(Math.abs(runtime.get(element, 'rotation') - playback.time * 3600)).toBeLessThan(2);
  });

  test('a drift is planned more than 10 s ahead, and renewed with no seam', async () => {
    const element = box();
    const first = await handedOver(
      testRuntime().run(element, repeatForever(moveBy(1, { x: 40 }))),
      element,
    );
    const old = viewer(first);
    const end = (first.startTime as number) + (timingOf(first).duration as number);
    await until(() => first.playState === 'idle');
    const [second, ...others] = animationsOf(element);
    const start = second.startTime as number;
    expect(others).toEqual([]);
    expect(end - start).toBeGreaterThan(10_000);
    expect(Math.abs(viewer(second)(start + 500).matrix.e - old(start + 500).matrix.e)).toBeLessThan(
      1,
    );
  });

  test("a timeline hands over each of its elements' properties", async () => {
    const [a, b] = [box(), box()];
    const playback = testRuntime().play(
      tw.timeline([
        [targeted(a, moveBy(3, { x: 50 })), 0],
        [targeted(b, spawn(tw.springTo({ y: 80 }), fadeTo(1, 0))), 2],
      ]),
    );
    await handedOver(playback, a);
    const later = performance.now() + 60_000;
    expect(viewer(await handedOver(playback, b))(later).matrix.f).toBe(80);
    expect(viewer(await handedOver(playback, b, 'opacity'))(later).opacity).toBe(0);
  });

  test("an element in a frame is timed by that frame's clock", async () => {
    const frame = box().appendChild(document.createElement('iframe'));
    const element = frame.contentDocument!.body;
    const animation = await handedOver(testRuntime().run(element, slide), element);
    const age = frame.contentWindow!.performance.now() - (animation.startTime as number);
    expect(age).toBeGreaterThan(-5);
    expect(age).toBeLessThan(frame.contentWindow!.performance.now() + 5);
  });

  test('after the engine has dropped ticks, the animation is anchored again', async () => {
    const runtime = testRuntime({ transport: 'inline' });
    const element = box();
    // An engine that has only native runs rests, and has no ticks to drop.
    runtime.run({ x: 0 }, slide);
    const first = await handedOver(runtime.run(element, slide), element);
    const old = viewer(first);
    const { startTime } = first;
    stall(1500);
    await until(() => animationsOf(element)[0].startTime !== startTime);
    const time = performance.now() + 1000;
    const behind = old(time).matrix.e - viewer(animationsOf(element)[0])(time).matrix.e;
    expect(Math.abs(behind - (runtime.stats().droppedTicks * 100) / 60)).toBeLessThan(1);
    expect(behind).toBeGreaterThan(40);
  });
});

test('a CSS transition on the element does not replay the move when it ends', async () => {
  const element = box('transition: all 60s');
  await testRuntime().run(element, spawn(moveBy(1, { x: 80 }), fadeTo(1, 0.5))).finished;
  expect([matrixOf(element).e, getComputedStyle(element).opacity]).toEqual([80, '0.5']);
});

test("the user's own change of another channel, made under the animation, is kept", async () => {
  const element = box();
  const runtime = testRuntime();
  await runtime.ready;
  const playback = runtime.run(element, moveBy(1, { x: 80 }));
  await handedOver(playback, element);
  element.style.transform = 'scale(2)';
  await playback.finished;
  expect([matrixOf(element).e, matrixOf(element).a]).toEqual([80, 2]);
});

test('a spring that is retargeted on every frame keeps one animation, and arrives', async () => {
  const runtime = testRuntime();
  const element = box();
  await runtime.ready;
  let last;
  for (let frame = 1; frame <= 30; frame++) {
    last = runtime.run(element, tw.springTo({ x: 10 * frame }));
    await new Promise(requestAnimationFrame);
    expect(element.getAnimations().length).toBeLessThanOrEqual(1);
  }
  await last!.finished;
  expect([inlineX(element), element.getAnimations()]).toEqual([300, []]);
});

test('stopping one target of a shared run leaves the others on the compositor', async () => {
  const runtime = testRuntime();
  const [stopped, other] = [box(), box()];
  const animation = await handedOver(runtime.run([stopped, other], slide), other);
  runtime.stop(stopped);
  await runtime.run({}, delay(0.1)).finished;
  expect([animationsOf(stopped), animationsOf(other)]).toEqual([[], [animation]]);
});

test('pausing one target of a shared run holds it alone', async () => {
  const runtime = testRuntime();
  const [held, other] = [box(), box()];
  await handedOver(runtime.run([held, other], slide), other);
  runtime.pause(held);
  const x = matrixOf(held).e;
  await until(() => matrixOf(other).e > x + 20);
  expect([matrixOf(held).e, animationsOf(held)]).toEqual([x, []]);
  runtime.resume(held);
  await until(() => animationsOf(held).length === 1);
  expect(runtime.get(other, 'x') - runtime.get(held, 'x')).toBeGreaterThan(15);
});

describe('routeReason', () => {
  test.each<[string, tw.RuntimeOptions, () => tw.Action]>([
    ['manual', { clock: 'manual' }, () => slide],
    ['"compositor"', { compositor: false }, () => slide],
    ['"autoApply"', { autoApply: false }, () => slide],
    ['lookAt', {}, () => tw.lookAt({ x: 1, y: 2 })],
    ['"visible"', {}, () => tw.blink(9, 9)],
    ['custom', { transport: 'inline' }, () => shake(9, undefined)],
    ['not all', {}, () => spawn(slide, targeted({ x: 0 }, slide))],
  ])('names %s', (reason, options, action) => {
    const { route, routeReason } = testRuntime(options).run(box(), action());
    expect([route, routeReason]).toEqual(['stream', expect.stringContaining(reason)]);
  });

  test('is not given for a run with no element', () => {
    const runtime = testRuntime();
    runtime.run(box(), slide);
    const { route, routeReason } = runtime.run({ x: 0 }, slide);
    expect([route, routeReason]).toEqual(['stream', undefined]);
  });
});

test('with reduced motion the transform jumps, while the fade and the timing stay', async () => {
  const element = box();
  const playback = testRuntime({ reducedMotion: 'always' }).run(
    element,
    spawn(moveBy(20, { x: 80 }), fadeTo(20, 0)),
  );
  const fade = await handedOver(playback, element, 'opacity');
  await until(() => matrixOf(element).e !== 0);
  expect([matrixOf(element).e, playback.state]).toEqual([80, 'running']);
  expect(viewer(fade)((fade.startTime as number) + 10_000).opacity).toBeCloseTo(0.5, 1);
});

test.each(['pause', 'continue'] as const)('whenHidden: %s', async (whenHidden) => {
  const element = box();
  const playback = testRuntime({ whenHidden }).run(element, sway);
  await handedOver(playback, element);
  const hidden = vi.spyOn(document, 'hidden', 'get').mockReturnValue(true);
  onTestFinished(() => hidden.mockRestore());
  document.dispatchEvent(new Event('visibilitychange'));
  expect(animationsOf(element)).toHaveLength(whenHidden === 'pause' ? 0 : 1);
  hidden.mockReturnValue(false);
  document.dispatchEvent(new Event('visibilitychange'));
  await until(() => animationsOf(element).length === 1);
  expect(playback.state).toBe('running');
});
