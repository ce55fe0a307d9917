// A batch, and a few hundred objects that move alike, are moved by formulas. A handful of objects, or of rows
// that have an action each, are moved by the steps, which define every motion. These tests give both the same actions and commands.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SCRIPTS, Varied, actions, type Spec } from './varied-actions.js';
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

  for (const [name, script] of Object.entries(SCRIPTS))
    test(`${kind}: ${name} act as they do on the steps`, SLOW, () =>
      fc.assert(
        fc.asyncProperty(
          script.actions,
          fc.array(script.commands, { minLength: 3, maxLength: 12 }),
          fc.boolean(),
          (action, rest, gapless) =>
            compare(kind, gapless, [['run', action, { stagger: 0 }], ...rest, ...steps(1, 6, 30)]),
        ),
        RANDOM,
      ),
    );
}

const each = (...numbers: number[]) => new Varied(numbers);
const run = (action: Spec, stagger: unknown = 0, replace = false): Spec => [
  'run',
  action,
  { stagger, replace },
];
const spring: Spec = ['springTo', { x: 0 }, { stiffness: 900, damping: 50 }];
const drift: Spec = ['repeatForever', ['yoyo', ['moveBy', 0.25, { x: -1 }]]];
const corner = (seconds: unknown): Spec => [
  'followPath',
  seconds,
  'M0 0L30 0L30 40',
  { orient: true },
];

// Longer searches found each of these.
// prettier-ignore
const RARE: Record<string, [gapless: boolean, ...script: Spec[]]> = {
  'keyframes that take no time for one row replace a run on all': [
    false, run(['rotateBy', 0.05, -400]), run(['keyframes', each(0, 1, 1, 1, 1), { x: [0, 5] }], 0, true),
  ],
  'a row is placed in the task of a seek': [
    false, run(['moveBy', 1, { y: -9 }]), ['seek', 0, 0.3], ['runOne', 2, ['place', { y: 0 }]],
  ],
  'a set follows a seek to 0': [false, run(spring), ['seek', 0, 0], ['setAll', { x: 0 }]],
  'a stop follows a seek to 0': [
    false, run(['sequence', ['callFunc'], drift]), ['step', 1], ['seek', 0, 0], ['stop', 0],
  ],
  'two springs take over in one task': [false, run(drift), ['step', 3], run(spring), run(spring)],
  'the second of those has a stagger': [
    false, run(drift), ['step', 3], run(spring), run(spring, each(0, 0, 0, 0, 0.21)),
  ],
  'a faster spring takes over from a run': [false, run(drift), ['step', 3], run(['speed', spring, each(2, 2, 3, 1, 0.5)], 0, true)],
  'a faster spring takes over from a step': [
    false, run(['speed', ['sequence', ['moveBy', 0.05, { x: 30 }], ['speed', spring, 2]], 0.75]), ['step', 4],
  ],
  'a row is singled out in a spring that began under another run': [
    true, run(drift), run(['sequence', ['delay', 0.25], spring]), ['step', 17], ['runOne', 0, drift],
  ],
  'a run is stacked on one that was sought back to before its stagger': [
    true, run(spring, each(0, 0, 0, 0.21, 0)), ['step', 14], ['seek', 0, 0], run(drift),
  ],
  'a from has the memory of a step that has ended': [
    false,
    run(['speed', ['ease', ['yoyo', ['catmullRomTo', 0.05, [{ x: 0, y: 0 }, { x: 0, y: 0 }, { x: 0, y: 0 }]]], 'quadIn'], 0.75]),
    run(['spawn', ['springTo', { x: 0 }, {}], ['jumpBy', 0.05, { x: 0, y: -1 }, 0, 1]], 0.21), ['step', 13],
    run(['from', 0.05, { y: 0 }], each(0, 0, 0, 0, 0.1)), ['step', 1],
  ],
  'an odd number of rows is in one turn': [
    false,
    run(['repeatForever', ['sequence',
      ['speed', ['keyframes', 0.05, { x: [0, 0], heat: [0, 0] }], 0.75],
      ['sequence',
        corner(each(0.05, 0.25, 0.05, 0.25, 0.05)), ['to', each(0.05, 0.25, 0, 1 / 3, 0.05), { heat: 0 }],
        corner(0.125), ['tween', 0.4, 'heat', 0, 0], ['place', { x: 0, y: 0 }],
        ['keyframes', each(0.13, 0.05, 0.05, 0.05, 1 / 3), { x: [0, 0], heat: [0, 0] }]],
      ['delay', 0.07]]]),
    ['seek', 0, 0.9], ['step', 13], ['runOne', 0, ['springTo', { x: 0 }, {}]],
    run(['from', each(0.05, 0.05, 0.05, 0.05, 0.4), { y: 0 }]), ['step', 2], ['runOne', 0, ['rotateBy', 0.05, -400]],
  ],
};

test.each(Object.entries(RARE))(
  'a batch moves as the steps do when %s',
  (_, [gapless, ...script]) => compare('batch', gapless, [...script, ...steps(1, 6, 30)]),
);
