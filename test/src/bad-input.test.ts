import * as tickwright from 'tickwright';
import { by, delay, ease, moveBy, moveTo, repeatForever, scaleBy } from 'tickwright';
import fc from 'fast-check';
import { record } from 'tickwright/testing';
import { defineAction } from 'tickwright/worker';
import { describe, expect, test } from 'vitest';

const builders = { ...tickwright, defineAction } as unknown as Record<
  string,
  (...args: unknown[]) => unknown
>;

/** A good argument, then bad ones. */
type Argument = [good: unknown, ...bad: unknown[]];

const notNumbers = [NaN, Infinity, 1e31, '1', null];
const slide = moveBy(1, { x: 1 });
const endless = repeatForever(slide);
const good = { x: 1, y: 1 };
const proto = (value: unknown) => JSON.parse(`{ "__proto__": ${JSON.stringify(value)} }`) as object;

const number: Argument = [1, ...notNumbers, undefined];
const seconds: Argument = [...number, -1];
const count: Argument = [2, ...notNumbers, -1, 1.5];
const point: Argument = [good, undefined, null, 'x', {}, ...notNumbers.map((x) => ({ x }))];
const each: Argument = [...point, NaN];
const points: Argument = [
  [good, good, good],
  undefined,
  [],
  [good],
  [good, good, { x: NaN }],
  [good, null, good],
];
const colour: Argument = [{ r: 1 }, undefined, 7, {}, { g: NaN }];
const values: Argument = [
  { hp: 1 },
  undefined,
  1,
  {},
  { hp: NaN },
  { hp: null },
  proto(1),
  { constructor: 1 },
];
const action: Argument = [slide, undefined, {}, [slide], moveBy];
const finite: Argument = [...action, endless];
const object: Argument = [good, undefined, null, 'hero'];

// prettier-ignore
const signatures: Record<string, Argument[]> = {
  'moveBy moveTo skewBy skewTo': [seconds, point],
  'jumpBy jumpTo': [seconds, point, number, seconds],
  'bezierBy bezierTo catmullRomBy catmullRomTo': [seconds, points],
  'cardinalSplineBy cardinalSplineTo': [seconds, points, number],
  'rotateBy rotateTo scaleBy scaleTo': [seconds, each],
  orientTo: [seconds, [{ x: 0, y: 0, z: 0, w: 1 }, undefined, good, { x: 0, y: 0, z: 0, w: 0 }]],
  transformTo: [seconds, [Array(16).fill(1), undefined, Array(9).fill(1), Array(16).fill(NaN)]],
  'fadeIn fadeOut delay': [seconds],
  fadeTo: [seconds, number],
  'tintBy tintTo': [seconds, colour],
  blink: [seconds, count],
  frames: [seconds, [...count, 0]],
  place: [point],
  'flipX flipY': [[true, undefined, 1, 'true']],
  callFunc: [[() => {}, undefined, 'name', slide]],
  label: [['name', undefined, '', 1]],
  'sequence spawn': [action, action],
  repeat: [action, count],
  repeatForever: [action],
  reverse: [[...action, moveTo(1, good), scaleBy(1, 0)]],
  'reverseTime yoyo': [finite],
  speed: [action, seconds],
  targeted: [[...object, [good, null]], [slide, undefined, {}, [slide]], [{}, null, { stagger: -1 }, { stagger: '1' }]],
  assign: [[{ hp: 1 }, undefined, 1, {}, { hp: NaN }, { hp: true }, { hp: undefined }, proto(1)]],
  enter: [seconds, values],
  fromTo: [seconds, values, values],
  startStyle: [action],
  timeline: [[[[slide, 0]], undefined, [[1, 0]], [[slide, -1]], [[slide, NaN]], [[slide, 'nowhere']], [endless, slide]]],
  ease: [finite, ['quadIn', undefined, 'quad', 'toString', 'steps(0)', 'cubic-bezier(2,0,0,1)', 'linear(1)', ['powerIn', 0], ['elasticIn', NaN], ['quadIn', 2], () => NaN]],
  tween: [seconds, ['hp', undefined, 1, '', '__proto__'], number, number],
  follow: [object, [{}, null, { viewport: { width: -1, height: 1 } }, { bounds: {} }, { offset: { x: NaN } }]],
  lookAt: [[...object, { x: NaN }]],
  orbitCamera: [seconds, [{}, undefined, { radius: NaN }, { center: 1 }, { deltaAngleZ: '1' }]],
  'to by from': [seconds, values],
  keyframes: [seconds, [{ x: [0, 1] }, undefined, {}, { x: 1 }, { x: [1] }, { x: [0, NaN] }, proto([0, 1])]],
  springTo: [values, [{}, null, { stiffness: 0 }, { damping: 0 }, { mass: -1 }, { velocity: NaN }]],
  perRow: [[new Float32Array(1), undefined, 1, ['1'], new BigInt64Array(1), new Float32Array([NaN])]],
  defineAction: [[{ name: 'a', channels: ['x'], update() {} }, undefined, { name: 'a', channels: ['x'] }, { name: 'a', channels: [], update() {} }, { name: 'a', channels: ['__proto__'], update() {} }]],
};

describe('each builder refuses each bad argument, in its own name', () => {
  for (const [names, signature] of Object.entries(signatures)) {
    test.each(names.split(' '))('%s', (name) => {
      const args = signature.map(([first]) => first);
      expect(builders[name](...args)).toBeDefined();
      signature.forEach(([, ...bad], index) => {
        bad.forEach((value, nth) => {
          const call = () => builders[name](...args.with(index, value));
          expect(call, `argument ${index}, bad value ${nth}`).toThrow(new RegExp(`^${name}: `));
        });
      });
    });
  }
});

test('an error names the builder, the argument, the value and the remedy', () => {
  expect(() => delay(-2)).toThrow(/^delay: "duration" must be .*from 0.*got -2/);
  expect(() => by(1, { hp: NaN })).toThrow(/^by: "hp" must be a finite number.*got NaN/);
  expect(() => tickwright.repeat(slide, Infinity)).toThrow(/"times".*Infinity.*repeatForever/);
  expect(() => tickwright.reverse(moveTo(1, good))).toThrow(/moveTo.*reverseTime.*yoyo/);
});

test('any text as a CSS easing is refused by name, or gives finite values', () => {
  const word = fc.constantFrom(
    '0',
    '1',
    '.5',
    '-2',
    '1e3',
    '1e999',
    '0 50%',
    '1 0% 0%',
    '1 200%',
    '%',
    '',
    'start',
    'jump-none',
  );
  const name = fc.constantFrom('linear', 'steps', 'cubic-bezier', 'ease');
  const property = fc.property(name, fc.array(word, { maxLength: 4 }), (name, words) => {
    let eased;
    try {
      eased = ease(slide, `${name}(${words.join()})` as 'linear');
    } catch (error) {
      expect(String(error)).toContain('ease: "easing"');
      return;
    }
    const { frames } = record(eased, { x: 0 }, { tickRate: 4 });
    expect(frames.every(({ values }) => Number.isFinite(values.x))).toBe(true);
  });
  fc.assert(property, { seed: 9, numRuns: 2000 });
});
