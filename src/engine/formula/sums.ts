import type { Quantity } from './quantity.js';
import { NOTHING, UNIT, isKeptColumn, work, type Loop, type Operand } from './workspace.js';

/** What some parts have added up for each of a formula's outputs. */
export class Sums {
  readonly operands: Operand[] = [];
  /** By output, the register that the next sum goes into. */
  readonly registers: number[] = [];
  /** By output, whether a straight line is to start from the sum, and not be added to it. */
  readonly isLeadIn: boolean[] = [];

  constructor(readonly outputs: readonly number[]) {}

  /** Takes a register for each output, and starts them at 0. */
  open(): void {
    const { outputs } = this;
    for (let index = 0; index < outputs.length; index++) {
      this.registers[outputs[index]] = work.take();
      this.operands[outputs[index]] = NOTHING;
      this.isLeadIn[outputs[index]] = false;
    }
  }

  /** Runs a loop whose first operand is the sum that it adds to. */
  apply(
    loop: Loop,
    output: number,
    a: Operand,
    b: Operand,
    c = NOTHING,
    d = NOTHING,
    e = NOTHING,
  ): void {
    const { operands } = this;
    operands[output] = work.apply(loop, this.registers[output], operands[output], a, b, c, d, e);
  }

  add(output: number, quantity: Quantity, factor = UNIT): void {
    const { used } = work;
    const term = work.load(quantity);
    const isAlone = factor === UNIT && this.operands[output] === NOTHING;
    if (isAlone && isKeptColumn(term)) this.operands[output] = term;
    else if (term !== NOTHING) this.apply(work.loops.addProduct, output, term, factor);
    work.used = used;
  }

  addLine(output: number, progress: Operand, first: Quantity, end: Quantity): void {
    const { used, loops } = work;
    const { operands } = this;
    const isLeadIn = this.isLeadIn[output];
    if (!isLeadIn && first.is(0)) this.add(output, end, progress);
    else if (isLeadIn || operands[output] === NOTHING) {
      const start = isLeadIn ? operands[output] : work.load(first);
      operands[output] = work.apply(
        loops.goTowards,
        this.registers[output],
        start,
        progress,
        work.load(end),
      );
    } else this.apply(loops.addLine, output, progress, work.load(first), work.load(end));
    work.used = used;
  }

  /** An output's sum as a number for each row, in its own register, to be added to in place. */
  spread(output: number): Operand {
    return (this.operands[output] = work.copy(this.registers[output], this.operands[output]));
  }
}
