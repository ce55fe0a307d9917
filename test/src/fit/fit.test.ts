import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit } from '../../../src/fit/fit.js';
import type { FittedKeyframe } from '../../../src/fit/key.js';

const track = (last: number, value: (t: number) => number, tolerance = 0.5) => ({
  samples: Float64Array.from({ length: last + 1 }, (_, tick) => value(tick / last)),
  tolerance,
});

/** Plays keyframes as CSS defines it, by solving the curve for time. */
function play(keys: FittedKeyframe[], tick: number): number[] {
  const index = keys.findLastIndex(([at]) => at <= tick);
  const [from, start, ease] = keys[index];
  if (index === keys.length - 1) return start;
  const [to, end] = keys[index + 1];
  let progress = (tick - from) / (to - from);
  if (ease) {
    const curve = (s: number, a: number, b: number) =>
      3 * (1 - s) ** 2 * s * a + 3 * (1 - s) * s ** 2 * b + s ** 3;
    let [low, high] = [0, 1];
    for (let step = 0; step < 50; step++) {
      const middle = (low + high) / 2;
      if (curve(middle, 1 / 3, 2 / 3) < progress) low = middle;
      else high = middle;
    }
    progress = curve(low, ease[0], ease[1]);
  }
  return start.map((value, channel) => value + (end[channel] - value) * progress);
}

test('a straight move is two plain keyframes', () => {
  expect(fit([track(600, (t) => 900 * t)], 600)).toEqual([
    [0, [0]],
    [600, [900]],
  ]);
});

test.each([
  ['quadOut', (t: number) => t * (2 - t)],
  ['cubicIn', (t: number) => t ** 3],
  ['backOut', (t: number) => 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2],
])('%s on two channels is one curved segment', (_, ease) => {
  const keys = fit([track(60, (t) => 800 * ease(t)), track(60, (t) => -90 * ease(t), 0.25)], 60);
  expect(keys).toHaveLength(2);
  expect(keys[0][2]).toBeDefined();
});

test('a circle takes about as many chords as its radius demands', () => {
  const circle = [Math.cos, Math.sin].map((f) => track(600, (t) => 100 * f(2 * Math.PI * t)));
  const chords = Math.PI / Math.acos(1 - 0.5 / 100);
  expect(fit(circle, 600).length).toBeLessThan(chords * 1.15);
});

test('a jump is never blended', () => {
  const jumps = new Uint8Array(21).fill(1, 10, 11);
  const keys = fit([track(20, (t) => (t < 0.5 ? 0 : 300))], 20, jumps);
  expect([9, 9.5, 9.9, 10, 10.5].map((tick) => play(keys, tick)[0])).toEqual([0, 0, 0, 300, 300]);
});

test('a jump mark where nothing changes costs no keyframe', () => {
  expect(fit([track(20, () => 5)], 20, new Uint8Array(21).fill(1))).toHaveLength(2);
});

test('a rest before a slow start does not creep', () => {
  const keys = fit([track(240, (t) => (t < 0.5 ? 0 : 400 * (t - 0.5) ** 2))], 240);
  expect(play(keys, 119)).toEqual([0]);
});

test('one sample is one keyframe', () => {
  expect(fit([{ samples: [7], tolerance: 1 }], 0)).toEqual([[0, [7]]]);
});

test('every tick of random motion is within tolerance, and the ends are exact', () => {
  const real = (max: number) => fc.double({ min: -max, max, noNaN: true });
  const waves = fc.array(fc.tuple(real(300), real(40), real(3), fc.boolean()), { maxLength: 3 });
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 200 }),
      fc.array(fc.tuple(waves, fc.constantFrom(0.5, 0.25, 0.005)), { minLength: 1, maxLength: 4 }),
      fc.array(fc.nat(200), { maxLength: 5 }),
      (last, channels, marks) => {
        const tracks = channels.map(([parts, tolerance]) => {
          const value = (t: number) =>
            parts.reduce((sum, [size, rate, phase, square]) => {
              const wave = Math.sin(rate * t + phase);
              return sum + size * tolerance * (square ? Math.sign(wave) : wave);
            }, 0);
          return track(last, value, tolerance);
        });
        const jumps = Array.from({ length: last + 1 }, (_, tick) => Number(marks.includes(tick)));
        const keys = fit(tracks, last, jumps);
        const ticks = keys.map(([tick]) => tick);
        expect(ticks).toEqual(ticks.toSorted((a, b) => a - b));
        expect(keys[0][1]).toEqual(tracks.map(({ samples }) => samples[0]));
        expect(keys.at(-1)).toEqual([last, tracks.map(({ samples }) => samples[last])]);
        let worst = 0;
        for (let tick = 0; tick <= last; tick++) {
          play(keys, tick).forEach((value, channel) => {
            const { samples, tolerance } = tracks[channel];
            worst = Math.max(worst, Math.abs(value - samples[tick]) / tolerance);
          });
        }
        expect(worst).toBeLessThanOrEqual(1 + 1e-6);
      },
    ),
    { seed: 4, numRuns: 200 },
  );
});
