import type { Step } from '../steps/step.js';
import { Compiler, type FormulaInputs } from './compiler.js';
import {
  NO_FORMULA,
  SIGNALS,
  jumpsOf,
  playHeld,
  valueOutput,
  type Compiled,
  type Outputs,
} from './part.js';
import { ZERO, type Quantity } from './quantity.js';
import { Sums } from './sums.js';
import { NOTHING, work, type Operand } from './workspace.js';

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
  /** Whether the action shows, hides or flips. Such a formula is wrong for a seek back. */
  readonly hasSwitches: boolean;
  /** Whether its angles need `markFlips`. */
  readonly turnsInSpace: boolean;
  /** Each output, with what it is before the action starts. */
  private readonly befores: [output: number, before: Quantity][];
  private readonly sums: Sums;

  constructor(
    { channels, hasSwitches, turnsInSpace }: Compiler,
    private readonly action: Compiled,
    before: Outputs,
  ) {
    const { duration, ends, absolute, takenAt } = action;
    this.duration = duration;
    this.hasSignals = ends.has(SIGNALS);
    this.hasSwitches = hasSwitches;
    this.turnsInSpace = turnsInSpace;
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
    this.befores = this.sums.outputs.map((output) => [
      output,
      absolute.has(output) ? (before.get(output) as Quantity) : ZERO,
    ]);
  }

  /** Works out every output for the workspace's chunk, whose rows begin at `start`. The results take registers. */
  evaluate(time: Operand, start = NOTHING): Sums {
    const { sums, action, befores } = this;
    const { loops } = work;
    sums.open();
    playHeld(action, time, start, NOTHING, sums);
    if (!action.jumpsAtStart || !work.ask(loops.isAnyBefore, time, start)) return sums;
    for (let index = 0, { used } = work; index < befores.length; index++, work.used = used) {
      const output = befores[index][0];
      const playing = sums.operands[output];
      sums.operands[output] = work.load(befores[index][1]);
      sums.apply(loops.chooseByTime, output, playing, time, start);
    }
    return sums;
  }
}

/** Returns nothing if the action has no formula for these numbers. */
export function compile(root: Step, inputs: FormulaInputs): Formula | undefined {
  try {
    const compiler = new Compiler(root, inputs);
    const [action, before] = compiler.compileRoot();
    return new Formula(compiler, action, before);
  } catch (error) {
    if (error === NO_FORMULA) return undefined;
    throw error;
  }
}
