import * as tw from 'tickwright';
import { describe, expect, test } from 'vitest';
import { manualRuntime, testRuntime, transports, until } from '../support/runtimes.js';

const {
  assign,
  delay,
  enter,
  from,
  fromTo,
  keyframes,
  moveBy,
  repeat,
  sequence,
  startStyle,
  targeted,
} = tw;

const cards = (count: number) => Array.from({ length: count }, () => ({ y: 0, opacity: 1 }));
const ys = (targets: { y: number }[]) => targets.map(({ y }) => y);

describe.each(transports)('on the %s transport', (transport) => {
  test.each<[string, tw.Action<'y'>]>([
    ['a sequence', sequence(delay(1), enter(1, { y: 20 }))],
    ['a timeline', tw.timeline([[enter(1, { y: 20 }), 1]])],
    [
      'an easing in a repeat',
      sequence(tw.fadeOut(1), repeat(tw.ease(enter(1, { y: 20 }), 'linear'), 1)),
    ],
  ])(
    'an enter in %s shows its start from the first moment, on objects and rows',
    async (_, action) => {
      const runtime = manualRuntime(transport);
      const targets = cards(300);
      const batch = runtime.batch(300, targets[0]);
      const runs = [targets, batch].map((each) =>
        runtime.run(each, action, { stagger: (index) => +(index > 0) / 2, keep: true }),
      );
      const shown = () => {
        expect([...batch.values.y]).toEqual(ys(targets));
        return ys(targets).slice(0, 2);
      };
      expect(shown()).toEqual([20, 20]);
      for (const expected of [
        [20, 20],
        [20, 20],
        [10, 20],
        [0, 10],
        [0, 0],
      ]) {
        await runtime.advance(0.5);
        expect(shown()).toEqual(expected);
      }
      for (const run of runs) {
        run.pause();
        run.seek(0.25);
      }
      await runtime.step();
      expect(shown()).toEqual([20, 20]);
    },
  );

  test('two entrances on one channel both go to the value that the target had', async () => {
    const runtime = manualRuntime(transport);
    const [card] = cards(1);
    runtime.run(card, sequence(delay(1), enter(1, { y: 20 }), enter(1, { y: -40 })));
    const seen = [card.y];
    for (let step = 0; step < 3; step++) seen.push((await runtime.advance(step ? 1 : 1.5), card.y));
    expect(seen).toEqual([20, 10, -20, 0]);
  });

  test('an enter that is started again before its turn keeps its goal', async () => {
    const runtime = testRuntime({ transport });
    const [card] = cards(1);
    const reveal = sequence(delay(0.05), enter(0.05, { opacity: 0 }));
    runtime.run(card, reveal).stop();
    runtime.run(card, reveal, { tag: 'reveal' });
    await runtime.run(card, reveal, { tag: 'reveal', replace: true }).finished;
    expect(card.opacity).toBe(1);
  });

  test('each lap of a fromTo replays, and its start shows at once only at the head', async () => {
    const runtime = manualRuntime(transport);
    const [first, later] = cards(2);
    const slide = fromTo(1, { y: 10, opacity: 0 }, { opacity: 1, y: 30 });
    runtime.run(first, repeat(slide, 2));
    runtime.run(later, sequence(delay(1), slide));
    expect(ys([first, later])).toEqual([10, 0]);
    await runtime.advance(1.25);
    expect([first, later]).toEqual([
      { y: 15, opacity: 0.25 },
      { y: 15, opacity: 0.25 },
    ]);
  });

  test('assign sets numbers at its moment, and takes them from older steps', async () => {
    const runtime = manualRuntime(transport);
    const target = { y: 0, visible: true };
    runtime.run(target, tw.to(2, { y: 100 }));
    runtime.run(target, sequence(delay(1), assign({ y: -5, visible: false }), moveBy(1, { y: 1 })));
    await runtime.advance(2);
    expect(target).toEqual({ y: -4, visible: false });
    expect(() => runtime.run(target, assign({ y: null }))).toThrow(/^run: "y" must be a number/);
  });

  test('targeted takes a list, a function of the index and a stagger', async () => {
    const runtime = manualRuntime(transport);
    const [entering, moved] = [cards(3), cards(2)];
    const playback = runtime.play(
      sequence(
        targeted(entering, from(1, { y: 20 }), { stagger: 0.5 }),
        targeted(new Set(moved), (index) => moveBy(1, { y: index + 1 }), {
          stagger: (index) => index,
        }),
        targeted([], moveBy(9, { y: 1 })),
      ),
    );
    expect([playback.duration, ys(entering)]).toEqual([4, [20, 20, 20]]);
    await runtime.advance(0.75);
    expect(ys(entering)).toEqual([5, 15, 20]);
    await runtime.advance(2.75);
    expect([ys(entering), ys(moved)]).toEqual([
      [0, 0, 0],
      [1, 1],
    ]);
  });

  test('a scope reads values and velocities, of objects and rows', async () => {
    const runtime = manualRuntime(transport);
    const scope = runtime.scope();
    const target = { x: 0, y: 0, hp: 0 };
    const batch = runtime.batch(5000, target);
    const runs = [target, batch].map((each) =>
      scope.run(each, sequence(tw.by(1, { y: 64, hp: -8 }), delay(1))),
    );
    const read = (each: object) => ['x', 'y', 'hp'].map((channel) => scope.velocity(each, channel));
    scope.timeScale = 0.5;
    await runtime.advance(1);
    expect([scope.get(target, 'y'), read(target), read(batch.at(4999))]).toEqual([
      32,
      [0, 32, -4],
      [0, 32, -4],
    ]);
    runs[0].pause();
    expect(read(target)).toEqual([0, 0, 0]);
    await runtime.advance(1.5);
    expect(read(batch.at(7))).toEqual([0, 0, 0]);
    expect(() => scope.velocity(target, 'speed')).toThrow(/^velocity: "speed"/);
  });

  test('on the real clock, a velocity is in units a second', async () => {
    const runtime = testRuntime({ transport });
    const target = { x: 0 };
    runtime.run(target, moveBy(100, { x: 30_000 }));
    await until(() => target.x > 30 && runtime.velocity(target, 'x') !== 0);
    expect(runtime.velocity(target, 'x')).toBeCloseTo(300, 1);
  });
});

describe('startStyle', () => {
  test.each<[tw.Action, Record<string, string>]>([
    [
      from(1, { y: 20, scale: 0.5, opacity: 0 }),
      { transform: 'translate(0px, 20px) scale(0.5, 0.5)', opacity: '0' },
    ],
    [
      sequence(delay(1), enter(1, { x: '-100%', marginTop: 4, zIndex: 2 })),
      { transform: 'translate(-100%, 0px)', marginTop: '4px', zIndex: '2' },
    ],
    [
      tw.yoyo(keyframes(1, { '--level': [1, 2], backgroundColor: ['red', 'blue', 'teal'] })),
      { '--level': '1', backgroundColor: 'red' },
    ],
    [fromTo(1, { rotate: 5 }, { rotate: 9 }), { transform: 'rotate(5deg)' }],
    [sequence(delay(1), from(1, { opacity: 0 })), {}],
    [tw.fadeIn(1), {}],
  ])('gives what shows when the run starts: %#', (action, style) => {
    expect(startStyle(action)).toEqual(style);
  });

  test('is also the text of an attribute, and lets no value out of its declaration', () => {
    expect(String(startStyle(from(1, { opacity: 0, clipPath: 'inset(50%)' })))).toBe(
      'opacity: 0; clip-path: inset(50%)',
    );
    for (const width of ['1px; color: red', '1px" onclick="x'])
      expect(() => startStyle(from(1, { width }))).toThrow(/^startStyle: "width"/);
  });
});
