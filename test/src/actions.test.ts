import { by, callFunc, delay, ease, flipX, flipY, frames, from, keyframes } from 'tickwright';
import { moveBy, moveTo, perRow, place, repeat, repeatForever, reverse } from 'tickwright';
import { bezierBy, fadeTo, jumpBy, rotateBy, scaleTo, sequence, spawn, speed } from 'tickwright';
import { skewBy, tintTo, to, tween, yoyo, type Action } from 'tickwright';
import { blink, cardinalSplineBy, orbitCamera, orientTo, springTo, transformTo } from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualSuite, testMotions, type Motion } from '../support/suite.js';

const manual = manualSuite();
const slide = moveBy(1, { x: 100 });

// prettier-ignore
testMotions(manual, [
  ['to', () => to(1, { x: 10, hp: 0 }), { x: 0, hp: 8 }, [[0.25, { x: 2.5, hp: 6 }], [1, { x: 10, hp: 0 }]]],
  ['to does not wrap an angle', () => to(1, { rotation: 10 }), { rotation: 350 }, [[0.5, { rotation: 180 }]]],
  ['by', () => by(1, { hp: -4 }), { hp: 8 }, [[0.5, { hp: 6 }], [1, { hp: 4 }]]],
  ['by reversed', () => reverse(by(1, { hp: -4 })), { hp: 8 }, [[1, { hp: 12 }]]],
  ['from', () => from(1, { hp: 0 }), { hp: 8 }, [[0, { hp: 0 }], [0.25, { hp: 2 }], [1, { hp: 8 }]]],
  ['a later from ends where its turn found the value', () => sequence(slide, from(1, { x: 0 })), { x: 10 }, [[0, { x: 10 }], [1.5, { x: 55 }], [2, { x: 110 }]]],
  ['keyframes are evenly spaced for each key', () => keyframes(1, { x: [10, 30, 0], hp: [0, 8] }), { x: 0, hp: 5 }, [[0, { x: 10, hp: 0 }], [0.25, { x: 20, hp: 2 }], [0.75, { x: 15, hp: 6 }], [1, { x: 0, hp: 8 }]]],
  ['frames', () => frames(1, 4), { frame: 9 }, [[0, { frame: 0 }], [0.234375, { frame: 0 }], [0.25, { frame: 1 }], [0.875, { frame: 3 }], [1, { frame: 3 }]]],
  ['frames loop', () => repeatForever(frames(0.5, 4)), { frame: 0 }, [[0.625, { frame: 1 }]]],
  ['flips set the sign of a scale', () => sequence(flipX(true), flipX(true), flipY(false), delay(0.5), flipX(false), flipY(true)), { scaleX: 2, scaleY: -3 }, [[0, { scaleX: -2, scaleY: 3 }], [0.5, { scaleX: 2, scaleY: -3 }]]],
  ['a flip reverses to the opposite', () => reverse(flipX(false)), { scaleX: 2 }, [[0, { scaleX: -2 }]]],
  ['yoyo of a By step', () => yoyo(slide), { x: 5 }, [[1, { x: 105 }], [1.25, { x: 80 }], [2, { x: 5 }]]],
  ['yoyo retraces eased To steps', () => yoyo(sequence(ease(moveTo(1, { x: 100 }), 'quadIn'), moveTo(1, { x: 50 }))), { x: 0 }, [[0.5, { x: 25 }], [2, { x: 50 }], [2.5, { x: 75 }], [3.5, { x: 25 }], [4, { x: 0 }]]],
  ['yoyo without end', () => repeatForever(yoyo(moveTo(0.25, { x: 100 }))), { x: 20 }, [[10.125, { x: 60 }], [10.5, { x: 20 }]]],
  ['speed at any depth', () => sequence(speed(repeat(speed(slide, 4), 2), 0.5), slide), { x: 0 }, [[0.5, { x: 100 }], [1.5, { x: 250 }]]],
  ['repeatForever at any depth', () => spawn(sequence(delay(1), speed(repeatForever(slide), 2)), by(2, { y: 2 })), { x: 0, y: 0 }, [[3, { x: 400, y: 2 }]]],
]);

describe('easings', () => {
  type Easing = Parameters<typeof ease>[1];
  // The CSS keywords' values at 0.25 and 0.5 are those of their cubic Béziers, solved by bisection.
  const cases: [Easing, number, number][] = [
    ['linear', 0.25, 0.5],
    ['ease', 0.40851, 0.8024],
    ['ease-in', 0.09346, 0.31536],
    ['ease-out', 0.37814, 0.68464],
    ['ease-in-out', 0.12916, 0.5],
    ['cubic-bezier(0.3333333, 0, 0.6666667, 3)', 0.4375, 1.25],
    ['steps(3)', 0, 1 / 3],
    ['steps(3, start)', 1 / 3, 2 / 3],
    ['steps(3, jump-none)', 0, 0.5],
    ['steps(3, jump-both)', 0.25, 0.5],
    ['step-start', 1, 1],
    ['step-end', 0, 0],
    ['linear(0, 0.8, 1)', 0.4, 0.8],
    ['linear(0, 0.6 10% 30%, 1 80%, 1)', 0.6, 0.76],
    [(t) => t * t * t, 1 / 64, 1 / 8],
  ];
  for (const [easing, quarter, half] of cases) {
    manual(String(easing), async (runtime) => {
      const node = { x: 0 };
      runtime.run(node, ease(moveBy(1, { x: 1 }), easing));
      const seen: unknown[] = [];
      for (const seconds of [0.25, 0.25, 0.5]) {
        await runtime.advance(seconds);
        seen.push(node.x);
      }
      expect(seen).toEqual([expect.closeTo(quarter, 4), expect.closeTo(half, 4), 1]);
    });
  }

  const reversed: Motion = [
    'a reversed function easing retraces',
    () => reverse(ease(slide, (t) => t * t)),
    { x: 100 },
    [[0.5, { x: 25 }]],
  ];
  testMotions(manual, [reversed]);

  manual('a function is sampled when built, and never again', async (runtime) => {
    let calls = 0;
    const action = ease(slide, (t) => (calls++, t));
    const whenBuilt = calls;
    runtime.run({ x: 0 }, action);
    await runtime.advance(1);
    expect([whenBuilt > 0, calls]).toEqual([true, whenBuilt]);
  });
});

describe('an action is a value', () => {
  test('it is frozen', () => {
    for (const action of [slide, sequence(slide), ease(slide, 'quadIn'), callFunc(() => {})]) {
      expect(Object.isFrozen(action)).toBe(true);
    }
  });

  manual('changing its arguments later changes nothing', async (runtime) => {
    const [point, stops, node] = [{ x: 1 }, [0, 2], { x: 0, y: 0 }];
    const action = spawn(moveBy(1, point), keyframes(1, { y: stops }));
    point.x = stops[1] = 99;
    runtime.run(node, action);
    await runtime.advance(1);
    expect(node).toEqual({ x: 1, y: 2 });
  });

  manual('it runs twice in one tree, and at other times on other targets', async (runtime) => {
    const [early, late] = [{ x: 0 }, { x: 0 }];
    const twice = spawn(slide, sequence(slide, slide));
    runtime.run(early, twice);
    await runtime.advance(1);
    runtime.run(late, twice);
    await runtime.advance(0.5);
    expect([early.x, late.x]).toEqual([250, 100]);
  });
});

describe('perRow gives each row what the plain number would', () => {
  type Value = Parameters<typeof moveBy>[0];
  const cases: Record<string, (value: Value) => Action> = {
    duration: (d) => sequence(moveBy(d, { x: 8 }), repeat(ease(rotateBy(d, 90), 'quadIn'), 2)),
    'duration in a spawn': (d) => sequence(spawn(delay(d), fadeTo(0.5, 0)), slide),
    moveTo: (v) => moveTo(1, { x: v, y: 3 }),
    jumpBy: (v) => jumpBy(1, { x: v, y: v }, 10, 2),
    bezierBy: (v) =>
      bezierBy(1, [
        { x: v, y: 1 },
        { x: 2, y: v },
        { x: v, y: v },
      ]),
    rotateBy: (v) => rotateBy(1, v),
    scaleTo: (v) => scaleTo(1, v),
    skewBy: (v) => skewBy(1, { x: v }),
    fadeTo: (v) => fadeTo(1, v),
    tintTo: (v) => tintTo(1, { r: v }),
    'to and by': (v) => spawn(to(1, { x: v }), by(1, { y: v })),
    from: (v) => from(1, { x: v }),
    tween: (v) => tween(1, 'x', v, 5),
    place: (v) => place({ x: v }),
    reverse: (v) => reverse(moveBy(1, { x: v })),
    speed: (v) => speed(moveBy(0.5, { x: 8 }), v),
    tension: (v) => cardinalSplineBy(1, [{ x: 0 }, { x: 9 }, { x: 2 }], v),
    'the feel of a spring': (v) => springTo({ x: 9 }, { mass: v, velocity: v }),
    'a velocity by name': (v) => springTo({ x: 9, y: 9 }, { damping: 9, velocity: { y: v } }),
    orientTo: (v) => orientTo(1, { x: v, y: 1, z: 0, w: v }),
    transformTo: (v) => transformTo(1, [v, 1, 0, 0, -1, v, 0, 0, 0, 0, 1, 0, v, 0, 0, 1]),
    orbitCamera: (v) => orbitCamera(1, { center: { x: v }, radius: v, deltaAngleZ: 80 }),
  };
  const counts: typeof cases = {
    repeat: (n) => repeat(moveBy(0.25, { x: 1 }), n),
    'a repeat of To steps': (n) =>
      repeat(sequence(moveTo(0.1, { x: 5 }), moveTo(0.2, { x: 0 })), n),
    'a repeat under another step': (n) => spawn(slide, repeat(moveTo(0.25, { x: 5 }), n)),
    blink: (n) => blink(1, n),
    frames: (n) => reverse(frames(1, n)),
  };
  // prettier-ignore
  const start = {
    x: 1, y: 2, z: 3, rotation: 3, rotationX: 0, rotationY: 0, scaleX: 2, scaleY: 2, scaleZ: 1, skewX: 0,
    opacity: 1, r: 9, visible: 1, frame: 0,
  };
  for (const [name, build] of Object.entries({ ...cases, ...counts })) {
    const numbers = name in counts ? [1, 2, 5] : [0.25, 0.5, 1];
    manual(name, async (runtime) => {
      const batch = runtime.batch(3, start);
      const nodes = numbers.map(() => ({ ...start }));
      const rows = runtime.run(batch, build(perRow(new Float32Array(numbers))));
      const objects = runtime.run(nodes, (i) => build(numbers[i]!));
      expect(rows.duration).toBe(objects.duration);
      for (const seconds of [0.375, 0.5, 3]) {
        await runtime.advance(seconds);
        for (const key of Object.keys(start) as (keyof typeof start)[]) {
          const expected = nodes.map((node) => expect.closeTo(+node[key], 4));
          expect([...batch.values[key]!], key).toEqual(expected);
        }
      }
      expect(rows.state).toBe('finished');
      batch.dispose();
    });
  }
});
