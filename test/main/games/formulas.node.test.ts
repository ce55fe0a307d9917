// A batch, and a few hundred objects that move alike, are moved by formulas. A handful of objects, or of rows
// that have an action each, are moved by the steps, which define every motion. These tests give both the same actions and commands.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actions, commands, type Spec } from './varied-actions.js';
import { FEW, MANY, Scene, type Kind } from './varied-scene.js';

async function compare(kind: Kind, gapless: boolean, script: Spec[]) {
  const reference = new Scene(
    kind === 'batch' ? 'batch with an action for each' : kind,
    FEW,
    gapless,
  );
  const subject = new Scene(kind, MANY, gapless);
  // A row is a float32.
  const tolerance = kind === 'batch' ? 1e-5 : 1e-7;
  try {
    for (const [index, command] of script.entries()) {
      await Promise.all([reference.give(command), subject.give(command)]);
      if (command[0] !== 'step') continue;
      // An action that runs out of range is stopped, and may be so a moment later in one than in the other.
      if (reference.errors.length) return;
      const [expected, seen] = [reference.look(), subject.look()];
      expected.forEach((values, row) => {
        for (const [name, value] of Object.entries(values)) {
          if (Math.abs(seen[row][name] - value) <= tolerance * (Math.abs(value) + 100)) continue;
          expect(seen[row][name], `${name} of row ${row} after command ${index}`).toBe(value);
        }
      });
      const statesIn = ({ playbacks }: Scene) => playbacks.map(({ state }) => state);
      expect(statesIn(subject), `after command ${index}`).toEqual(statesIn(reference));
      expect(subject.errors).toEqual([]);
    }
  } finally {
    reference.runtime.dispose();
    subject.runtime.dispose();
  }
}

const steps = (...counts: number[]) => counts.map((ticks): Spec => ['step', ticks]);
const stagger = fc.constantFrom(0, 0, 0.1);
const SLOW = { timeout: 120_000 };
const RANDOM = { seed: 12, numRuns: 40 };

for (const kind of ['batch', 'list', 'action for each'] as const) {
  test(`${kind}: random actions move as their steps do`, SLOW, () =>
    fc.assert(
      fc.asyncProperty(actions, stagger, fc.boolean(), (action, delay, gapless) =>
        compare(kind, gapless, [
          ['run', action, { stagger: delay }],
          ...steps(1, 1, 1, 2, 3, 5, 8, 3, 13, 21, 7, 90),
          ['stopOne', 0],
          ['pause', 0],
          ...steps(1),
          ['resume', 0],
          ...steps(1, 9),
        ]),
      ),
      RANDOM,
    ),
  );

  test(`${kind}: random commands act as they do on the steps`, SLOW, () =>
    fc.assert(
      fc.asyncProperty(
        actions,
        fc.array(commands, { minLength: 3, maxLength: 12 }),
        fc.boolean(),
        (action, rest, gapless) =>
          compare(kind, gapless, [['run', action, { stagger: 0 }], ...rest, ...steps(1, 6, 30)]),
      ),
      RANDOM,
    ),
  );
}
