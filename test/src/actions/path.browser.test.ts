import fc from 'fast-check';
import { followPath } from 'tickwright';
import { record } from 'tickwright/testing';
import { expect, test } from 'vitest';

const numbers = (length: number, min = -200) =>
  fc.array(fc.integer({ min, max: 200 }), { minLength: length, maxLength: length });
const flag = fc.constantFrom(0, 1);
const command = fc
  .tuple(
    fc.oneof(
      ...Object.entries({ L: 2, H: 1, V: 1, C: 6, S: 4, Q: 4, T: 2, Z: 0 }).map(([letter, count]) =>
        numbers(count).map((values) => letter + values.join(' ')),
      ),
      {
        weight: 4,
        arbitrary: fc
          .tuple(numbers(2, 40), numbers(1), flag, flag, numbers(2))
          .map((values) => `A${values.flat().join(' ')}`),
      },
    ),
    fc.boolean(),
  )
  .map(([text, relative]) => (relative ? text.toLowerCase() : text));

test('random paths pass through the points that the browser finds at the same distances', () => {
  const element = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  fc.assert(
    fc.property(fc.array(command, { minLength: 1, maxLength: 4 }), (commands) => {
      const path = `M3 4l10 0${commands.join('')}`;
      element.setAttribute('d', path);
      const length = element.getTotalLength();
      const trace = record(followPath(1, path), { x: 0, y: 0 }, { tickRate: 16 });
      for (let tick = 0; tick <= 16; tick++) {
        const expected = element.getPointAtLength((length * tick) / 16);
        const { x, y } = trace.at(tick / 16) as { x: number; y: number };
        // Browsers measure curves coarsely, so this checks the reading of the data and no more.
        expect(Math.hypot(x - expected.x, y - expected.y)).toBeLessThan(1 + length / 500);
      }
    }),
    { seed: 3, numRuns: 200 },
  );
});
