import { CHUNK_ROWS, FIRST_REGISTER } from '../../simd/layout.js';
import * as plainLoops from '../../simd/loops.js';
import type { Loops, SimdModule } from '../../simd/module.js';
import { openMemory } from '../../simd/vector.js';
import type { Column, Quantity } from './quantity.js';

/** Names some numbers in the workspace, one for each row or one for all. `src/simd/loops.ts` says how. */
export type Operand = number;
type Loop = (out: number, count: number, ...operands: Operand[]) => void;

// The first two registers hold these constants.
export const NOTHING: Operand = 0;
export const UNIT: Operand = 2;
/** This register is kept for a frame's values and changes, so that views of it can be kept too. */
export const FRAME_REGISTER = 2;

export function isConstant(operand: Operand): boolean {
  return operand >= 0 && operand < FIRST_REGISTER;
}

export function addressOf(register: number): number {
  return FIRST_REGISTER + register * CHUNK_ROWS;
}

/**
 * The registers in which formulas are worked out, and the rows that they are worked out for: a chunk, or
 * some of its rows. Registers are a stack. Whoever takes some sets `used` back when they are done with.
 */
class Workspace {
  loops: Loops = plainLoops;
  f64 = new Float64Array(0);
  f32 = new Float32Array(0);
  i32 = new Int32Array(0);
  used = 0;
  /** The chunk's first row. */
  first = 0;
  count = 0;
  /** Where in `i32` the rows are listed, or 0 for the whole chunk. */
  list = 0;

  /** Both kinds of loop give the same bits, so this may come between any two ticks. */
  useSimd(module: SimdModule): void {
    this.loops = module;
    this.open(module.memory.buffer);
  }

  private open(buffer: ArrayBuffer): void {
    this.f64 = new Float64Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.i32 = new Int32Array(buffer);
  }

  /** Begins on the chunk from `first`, of so many rows in all. */
  beginChunk(first: number, rows: number): void {
    if (!this.f64.length) this.open(openMemory());
    const { f64 } = this;
    f64[NOTHING] = f64[NOTHING + 1] = 0;
    f64[UNIT] = f64[UNIT + 1] = 1;
    this.used = FRAME_REGISTER + 1;
    this.first = first;
    this.count = Math.min(CHUNK_ROWS, rows - first);
    this.list = 0;
  }

  take(): number {
    return this.used++;
  }

  rowAt(index: number): number {
    return this.list ? this.i32[this.list + index] : this.first + index;
  }

  /** A constant with the number in `values[index]`. A fraction passed as an argument might be boxed. */
  loadNumber(values: ArrayLike<number>, index: number): Operand {
    const at = 2 * this.take();
    this.f64[at] = this.f64[at + 1] = values[index];
    return at;
  }

  load(quantity: Quantity): Operand {
    const { column } = quantity;
    if (!quantity.offset) return column ? this.loadColumn(column) : NOTHING;
    const register = this.take();
    this.f64[2 * register] = this.f64[2 * register + 1] = quantity.offset;
    if (!column) return 2 * register;
    const values = this.loadColumn(column);
    this.used = register + 1;
    return this.apply(this.loops.addProduct, register, 2 * register, values, UNIT);
  }

  loadColumn(column: Column): Operand {
    const { f64, i32, list, count } = this;
    const at = addressOf(this.take());
    const { values } = column;
    if (!list) {
      if (values instanceof Float64Array) f64.set(column.chunkAt(this.first), at);
      else this.f32.set(column.chunkAt(this.first), 2 * at);
      return values instanceof Float64Array ? at : -2 * at;
    }
    // The two loops are the same, so that each meets one kind of array.
    if (values instanceof Float64Array)
      for (let index = 0; index < count; index++) f64[at + index] = values[i32[list + index]];
    else for (let index = 0; index < count; index++) f64[at + index] = values[i32[list + index]];
    return at;
  }

  /** Runs a loop into a register. If all its operands are constants, so is the result. */
  apply(
    loop: Loop,
    register: number,
    a: Operand,
    b: Operand,
    c = NOTHING,
    d = NOTHING,
    e = NOTHING,
    f = NOTHING,
  ): Operand {
    // FIRST_REGISTER is a power of two, so the operands can be tested together.
    const isOneNumber = isConstant(a | b | c | d | e | f);
    const out = isOneNumber ? 2 * register : addressOf(register);
    loop(out, isOneNumber ? 1 : this.count, a, b, c, d, e, f);
    if (isOneNumber) this.f64[out + 1] = this.f64[out];
    return out;
  }

  /** The address of an operand as a float64 for each row. It may take a register. */
  spread(operand: Operand): number {
    if (operand >= FIRST_REGISTER) return operand;
    const out = addressOf(this.take());
    this.loops.addProduct(out, this.count, operand, NOTHING, NOTHING);
    return out;
  }

  /** Takes a register for a result that has as many numbers as `source`, which must not be float32. */
  takeLike(source: Operand): Operand {
    return isConstant(source) ? 2 * this.take() : addressOf(this.take());
  }

  /** How many numbers an operand has. A constant has two, to fill a vector. */
  lengthOf(operand: Operand): number {
    return isConstant(operand) ? 2 : this.count;
  }
}

/** All formulas share it, since only one is worked out at a time. */
export const work = /* @__PURE__ */ new Workspace();

/** What some parts have added up for each of a formula's outputs. */
export class Sums {
  readonly operands: Operand[] = [];
  private readonly registers: number[] = [];

  constructor(readonly outputs: readonly number[]) {}

  /** Takes a register for each output, and starts them at 0. */
  open(): void {
    const { outputs } = this;
    for (let index = 0; index < outputs.length; index++) {
      this.registers[outputs[index]] = work.take();
      this.operands[outputs[index]] = NOTHING;
    }
  }

  /** Runs a loop whose first operand is the sum that it adds to. */
  apply(loop: Loop, output: number, a: Operand, b: Operand, c = NOTHING, d = NOTHING, e = NOTHING) {
    const { operands } = this;
    operands[output] = work.apply(loop, this.registers[output], operands[output], a, b, c, d, e);
  }

  add(output: number, quantity: Quantity, factor = UNIT): void {
    const { used } = work;
    this.apply(work.loops.addProduct, output, work.load(quantity), factor);
    work.used = used;
  }

  /** The address of an output's sum as a float64 for each row, to be added to in place. */
  spread(output: number): number {
    const at = addressOf(this.registers[output]);
    const operand = this.operands[output];
    if (operand !== at) work.loops.addProduct(at, work.count, operand, NOTHING, NOTHING);
    return (this.operands[output] = at);
  }
}
