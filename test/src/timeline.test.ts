import fc from 'fast-check';
import { by, callFunc, delay, label, repeat, sequence, speed, timeline } from 'tickwright';
import { record } from 'tickwright/testing';
import { expect, test } from 'vitest';
import { manualSuite, testMotions } from '../support/suite.js';

type Entries = Parameters<typeof timeline>[0];

const manual = manualSuite();
const [x, y, z] = [by(1, { x: 100 }), by(1, { y: 100 }), by(1, { z: 100 })];
const origin = { x: 0, y: 0, z: 0 };

// prettier-ignore
testMotions(manual, [
  ['seconds', () => timeline([[x, 1], [y, 0.25]]), origin, [[0.5, { x: 0, y: 25 }], [1.5, { x: 50, y: 100 }]]],
  ["'<' starts with the entry before", () => timeline([[x, 0.5], [y, '<']]), origin, [[1, { x: 50, y: 50 }]]],
  ["'+=' and '-=' count from the end", () => timeline([[x, 0], [y, '+=0.5'], [z, '-=0.25']]), origin, [[2, { y: 50, z: 0 }], [2.5, { y: 100, z: 25 }]]],
  ['a label', () => timeline([[sequence(x, label('mid'), y), 0.5], [z, 'mid']]), origin, [[2, { y: 50, z: 50 }]]],
  ['nested and repeated', () => repeat(timeline([[timeline([[x, 0.5]]), 0.5], [y, 0]]), 2), origin, [[3.5, { x: 150, y: 200 }]]],
]);

manual('seek finds a label inside a timeline, at its scaled time', async (runtime) => {
  const node = { ...origin };
  const action = timeline([[speed(sequence(x, label('mid'), y), 2), 1]]);
  const playback = runtime.run(node, action, { paused: true });
  playback.seek('mid');
  await runtime.advance(0);
  expect([playback.time, node]).toEqual([1.5, { x: 100, y: 0, z: 0 }]);
});

test('entries start where their positions say', () => {
  const eighths = fc.nat(12).map((n) => n / 8);
  const kind = fc.constantFrom('seconds', '<', '+=', 'label');
  const entries = fc.array(fc.tuple(kind, eighths, eighths), { minLength: 1, maxLength: 6 });
  const property = fc.property(entries, (list) => {
    const starts: number[] = [];
    let end = 0;
    const built = list.map(([kind, amount, length], i) => {
      const earlier = Math.floor(amount * 8) % Math.max(i, 1);
      let [position, start]: [number | string, number] = [amount, amount];
      if (kind === '+=') [position, start] = [`+=${amount}`, end + amount];
      if (kind === '<' && i > 0) [position, start] = ['<', starts[i - 1]!];
      if (kind === 'label' && i > 0) [position, start] = [`at ${earlier}`, starts[earlier]!];
      starts.push(start);
      end = Math.max(end, start + length);
      return [
        sequence(
          label(`at ${i}`),
          callFunc(() => {}),
          delay(length),
        ),
        position,
      ];
    });
    const { calls, frames } = record(timeline(built as unknown as Entries), {}, { tickRate: 8 });
    expect(calls).toEqual(starts.sort((a, b) => a - b));
    expect(frames.at(-1)?.time).toBe(end);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('any text as a position is refused by name, or gives a finite timeline', () => {
  const unit = fc.constantFrom(
    ...'<>+-=.eE019 x%'.split(''),
    'mid',
    'Infinity',
    'NaN',
    '__proto__',
    '1e999',
  );
  const property = fc.property(fc.string({ unit, maxLength: 5 }), (position) => {
    let action;
    try {
      action = timeline([
        [sequence(x, label('mid')), 0],
        [y, position],
      ] as Entries);
    } catch (error) {
      expect(String(error)).toContain('timeline');
      return;
    }
    const values = record(action, origin, { tickRate: 4, seconds: 3 }).at(3);
    expect(Object.values(values).every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 2000 });
});
