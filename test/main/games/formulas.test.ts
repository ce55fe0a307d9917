// A batch, and a few hundred objects that move alike, are moved by formulas. A handful of objects, or of rows
// that have an action each, are moved by the steps, which define every motion. These tests give both the same actions and commands.
import fc from 'fast-check';
import { createRuntime, perRow, type Playback, type Runtime } from 'tickwright';
import { expect, test } from 'vitest';
import { KINDS, actions, commands, resolve, type Spec, type Varied } from './varied-actions.js';

const MANY = 265;
const FEW = 2 * KINDS;
// prettier-ignore
const start = (row: number) => ({
  x: 3 + (row % KINDS), y: -7, rotation: 20, scaleX: 2, scaleY: 0.5, opacity: 0.5, visible: 1, heat: 1, frame: 0,
});

type Kind = 'batch' | 'batch with an action for each' | 'list' | 'action for each';

/** Some targets in a runtime of their own. Commands for one target go to the first few, and the last few get none. */
class Scene {
  readonly runtime: Runtime;
  readonly playbacks: Playback[] = [];
  readonly errors: Error[] = [];
  readonly calls: number[];
  private readonly all;

  constructor(
    private readonly kind: Kind,
    private readonly count: number,
    gapless: boolean,
  ) {
    const onError = (error) => this.errors.push(error);
    this.runtime = createRuntime({
      transport: 'inline',
      clock: 'manual',
      tickRate: 64,
      gapless,
      onError,
    });
    const objects = Array.from({ length: count }, (_, index) => ({ ...start(index), index }));
    const columns = Object.keys(start(0)).map((name) => [name, objects.map((each) => each[name])]);
    this.all = kind.startsWith('batch')
      ? this.runtime.batch(count, Object.fromEntries(columns))
      : objects;
    this.calls = objects.map(() => 0);
  }

  private byRow = ({ numbers }: Varied) =>
    perRow(Array.from({ length: this.count }, (_, row) => numbers[row % KINDS]));
  private onCall = ({ index }) => this.calls[index]++;
  private actionFor = (spec: Spec, row: number) =>
    resolve(spec, ({ numbers }) => numbers[row % KINDS], this.onCall);

  async give([verb, first, second]: Spec) {
    const { runtime, all, playbacks } = this;
    const playback = playbacks[(first as number) % playbacks.length];
    const one = () => all.at(first);
    if (verb === 'step') await runtime.step(first as number);
    else if (verb === 'run') {
      const action = this.kind.endsWith('each')
        ? (row) => this.actionFor(first as Spec, row)
        : resolve(first, this.byRow, this.onCall);
      const options = resolve(second, (stagger) => stagger);
      const { numbers = Array(KINDS).fill(options.stagger) } = options.stagger;
      const stagger = this.byRow({ numbers });
      playbacks.push(runtime.run(all, action, { ...options, stagger, tag: 'all' }));
    } else if (verb === 'setAll') runtime.set(all, resolve(first, this.byRow));
    else if (verb === 'setOne') runtime.set(one(), second as never);
    else if (verb === 'runOne') runtime.run(one(), this.actionFor(second as Spec, first as number));
    else if (verb.endsWith('One')) runtime[verb.slice(0, -3)](one());
    else if (verb === 'speed') playback.speed = second as number;
    else if (verb !== 'finish' || playback.duration < Infinity) playback[verb](second);
  }

  /** The first and the last few targets. */
  look() {
    const rows = Array.from({ length: FEW }, (_, at) => (at < KINDS ? at : this.count - FEW + at));
    return rows.map((row) => ({
      ...Object.fromEntries(
        Object.keys(start(0)).map((name) => [name, +this.runtime.get(this.all.at(row), name)]),
      ),
      calls: this.calls[row],
    }));
  }
}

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
      await reference.give(command);
      await subject.give(command);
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
const RANDOM = { seed: 12, numRuns: 40 };

for (const kind of ['batch', 'list', 'action for each'] as const) {
  test(`${kind}: random actions move as their steps do`, () =>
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
    ));

  test(`${kind}: random commands act as they do on the steps`, () =>
    fc.assert(
      fc.asyncProperty(
        actions,
        fc.array(commands, { minLength: 3, maxLength: 12 }),
        fc.boolean(),
        (action, rest, gapless) =>
          compare(kind, gapless, [['run', action, { stagger: 0 }], ...rest, ...steps(1, 6, 30)]),
      ),
      RANDOM,
    ));
}
