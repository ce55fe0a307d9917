import { CHUNK_ROWS } from '../../simd/layout.js';
import { ONE, ZERO, plus, quantityOf, type Quantity } from './quantity.js';
import { Sums } from './sums.js';
import { work, type Operand } from './workspace.js';

/** Adds a step's share to some sums, for the workspace's rows at their times. It keeps no register. */
export type Part = (time: Operand, sums: Sums) => void;

// A formula's outputs are numbered. Each channel has two: its value, and then a count of its jumps so far,
// which is NaN while it only ever jumps. A reader does not interpolate where that count has changed.
/** The output that counts the callbacks and removals that have been passed. */
export const SIGNALS = 0;
export const valueOutput = (channelIndex: number): number => 1 + 2 * channelIndex;
export const jumpsOf = (output: number): number => output + 1;
export const isValue = (output: number): boolean => output % 2 === 1;

/** Quantities by output. */
export type Outputs = ReadonlyMap<number, Quantity>;

/** A step, compiled for the values that it will find. */
export interface Compiled {
  readonly duration: Quantity;
  readonly part: Part;
  /** Gives the same as `part` from the progress, where the step has no turns or laps. */
  readonly byProgress?: Part | undefined;
  /** Every output that the step adds to, with what it adds at its end. */
  readonly ends: Outputs;
  /** The outputs for which it gives the whole value. For the others it gives the change since its start. */
  readonly absolute: ReadonlySet<number>;
  /** The outputs that one To step alone writes, each with the time when it takes the channel. */
  readonly takenAt: Outputs;
  /** The absolute outputs that are one straight line from the value found, which can go on from a sum. */
  readonly straight?: ReadonlySet<number> | undefined;
  /** The outputs that it begins by setting at once, so that what it finds there makes no difference. */
  readonly resets?: ReadonlySet<number> | undefined;
  /** Whether its values at time 0 may differ from those before it. */
  readonly jumpsAtStart: boolean;
  /** The most registers that `part` takes. */
  readonly registers: number;
  /** The last of its turns that takes time, which gives a spring after it a velocity. */
  readonly lastMove?: Compiled | undefined;
}

/** What a step finds when its turn comes. */
export interface Found {
  /** It is right only for the outputs that are `absolute` for the whole action. */
  readonly values: Outputs;
  /** The step that was moving just before, if this one is not at the action's head. */
  readonly previous: Compiled | undefined;
  /** How many times as fast as that step's this one's time goes. */
  readonly speedUp: Quantity;
}

/** Thrown while compiling an action that is not a function of its start values and the time alone. */
export const NO_FORMULA = /* @__PURE__ */ new Error('The action has no formula.');

export function need(condition: unknown): asserts condition {
  if (!condition) throw NO_FORMULA;
}

export function foundAfter(found: Found, step: Compiled): Found {
  const values = new Map<number, Quantity>();
  for (const [output, value] of found.values) {
    const end = step.ends.get(output);
    values.set(output, !end ? value : step.absolute.has(output) ? end : plus(value, end));
  }
  if (step.duration.is(0)) return { ...found, values };
  return { values, previous: step.lastMove ?? step, speedUp: ONE };
}

/** A part that gives `child` another time. */
export function retimed(timeFor: (time: Operand) => Operand, child: Part): Part {
  return (time, sums) => {
    const { used } = work;
    child(timeFor(time), sums);
    work.used = used;
  };
}

export function overDuration(duration: Quantity, byProgress: Part): Part {
  return retimed(
    (time) => work.apply(work.loops.progressOf, work.take(), time, work.load(duration)),
    byProgress,
  );
}

/** Plays a step that begins at `start` plus the constant `shift`. Outside its own time it holds its first or last values. */
export function playHeld(
  step: Compiled,
  time: Operand,
  start: Operand,
  shift: Operand,
  sums: Sums,
): void {
  const { used, loops } = work;
  const loop = step.byProgress ? loops.heldProgress : loops.heldTime;
  const held = work.apply(loop, work.take(), time, start, shift, work.load(step.duration));
  (step.byProgress ?? step.part)(held, sums);
  work.used = used;
}

export function together(parts: readonly Part[]): Part {
  if (parts.length === 1) return parts[0];
  return (time, sums) => {
    for (let index = 0; index < parts.length; index++) parts[index](time, sums);
  };
}

/** A part that adds the same at any time. */
export function holding(values: Iterable<readonly [number, Quantity]>): Part {
  return together(
    [...values]
      .filter(([, value]) => !value.is(0))
      .map(
        ([output, value]): Part =>
          (_time, sums) =>
            sums.add(output, value),
      ),
  );
}

/** Works out some outputs for all rows. `evaluate` is called for each chunk. */
export function tabulate(
  rows: number,
  outputs: readonly number[],
  evaluate: () => Sums,
): Map<number, Quantity> {
  const columns = outputs.map(() => new Float64Array(rows));
  for (let first = 0; first < rows; first += CHUNK_ROWS) {
    work.beginChunk(first, rows);
    const sums = evaluate();
    outputs.forEach((output, index) => {
      const at = sums.spread(output);
      columns[index].set(work.f64.subarray(at, at + work.count), first);
    });
  }
  return new Map(outputs.map((output, index) => [output, quantityOf(columns[index])]));
}

/** What a step gives for all its outputs at a time. */
export function sampleAt(step: Compiled, rows: number, time = ZERO): Map<number, Quantity> {
  const sums = new Sums([...step.ends.keys()]);
  return tabulate(rows, sums.outputs, () => {
    sums.open();
    step.part(work.load(time), sums);
    return sums;
  });
}
