import type { Step } from '../steps/step.js';
import { Compiler, type FormulaInputs } from './compiler.js';
import {
  NO_FORMULA,
  SIGNALS,
  holding,
  jumpsOf,
  retimed,
  valueOutput,
  type Compiled,
  type Outputs,
  type Part,
} from './part.js';
import { Quantity, ZERO } from './quantity.js';
import { inTurns } from './series.js';
import { Sums, work, type Operand } from './workspace.js';

const ALL_TIME = /* @__PURE__ */ new Quantity(-Infinity);

/** What a formula gives for one channel. */
export interface FormulaChannel {
  readonly channel: number;
  readonly output: number;
  /** The output that counts the channel's jumps, if it has any. */
  readonly jumps: number | undefined;
  /** Whether the output is the channel's value. Otherwise it is what the action has added to that. */
  readonly isAbsolute: boolean;
  /** If one To step alone writes the channel, and others may add to it: the time when that takes it. */
  readonly takenAt: Quantity | undefined;
  /** The output before the action starts. */
  readonly before: Quantity;
  readonly end: Quantity;
}

/**
 * An action for many rows, as a function of the time alone. It has no state, so any time costs the same,
 * however many steps and laps lie before it. It is right for as long as nothing else touches its To steps'
 * channels.
 */
export class Formula {
  readonly channels: readonly FormulaChannel[];
  readonly duration: Quantity;
  readonly hasSignals: boolean;
  private readonly part: Part;
  private readonly sums: Sums;

  constructor(
    channels: readonly number[],
    { duration, part, ends, absolute, takenAt, jumpsAtStart }: Compiled,
    before: Outputs,
    /** Whether the action shows, hides or flips. Such a formula is wrong for a seek back. */
    readonly hasSwitches: boolean,
  ) {
    this.duration = duration;
    this.hasSignals = ends.has(SIGNALS);
    this.sums = new Sums([...ends.keys()]);
    // Steps that come after an endless one have no output.
    this.channels = channels.flatMap((channel, index) => {
      const output = valueOutput(index);
      const end = ends.get(output);
      if (!end) return [];
      const isAbsolute = absolute.has(output);
      return {
        channel,
        output,
        jumps: ends.has(jumpsOf(output)) ? jumpsOf(output) : undefined,
        isAbsolute,
        takenAt: takenAt.get(output),
        before: isAbsolute ? (before.get(output) as Quantity) : ZERO,
        end,
      };
    });
    const playing = retimed(
      (time) => work.apply(work.loops.clampTime, work.take(), time, work.load(duration)),
      part,
    );
    const waiting = holding(this.channels.map((each) => [each.output, each.before]));
    this.part = jumpsAtStart
      ? inTurns([ALL_TIME, ZERO], [waiting, playing], this.sums.outputs, ALL_TIME)
      : playing;
  }

  /** Works out every output for the workspace's chunk. The results take registers. */
  evaluate(time: Operand): Sums {
    this.sums.open();
    this.part(time, this.sums);
    return this.sums;
  }
}

/** Returns nothing if the action has no formula for these numbers. */
export function compile(root: Step, inputs: FormulaInputs): Formula | undefined {
  try {
    const compiler = new Compiler(root, inputs);
    const [action, before] = compiler.compileRoot();
    return new Formula(compiler.channels, action, before, compiler.hasSwitches);
  } catch (error) {
    if (error === NO_FORMULA) return undefined;
    throw error;
  }
}
