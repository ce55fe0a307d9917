import {
  CHUNK_ROWS,
  COLUMN_REGISTERS,
  CONSTANT_REGISTERS,
  FIRST_REGISTER,
  FIRST_TABLE,
  MEMORY_WORDS,
  REGISTERS,
} from '../../simd/layout.js';
import * as plainLoops from '../../simd/loops.js';
import { instantiate, type Loops, type SimdModule } from '../../simd/module.js';
import { memory } from '../../simd/vector.js';
import type { Column, Quantity } from './quantity.js';

/** The first word of some numbers in the workspace: of a register, with one for each row, or of a constant. */
export type Operand = number;
export type Loop = (out: number, bytes: number, ...addresses: number[]) => void;

// The first two registers hold these constants.
export const NOTHING: Operand = 0;
export const UNIT: Operand = 2;
/** This register is for float32 on their way in or out, so that views of it can be kept. */
export const SINGLES_REGISTER = 2;

export function isConstant(operand: Operand): boolean {
  return operand < FIRST_REGISTER;
}

export function addressOf(register: number): Operand {
  return FIRST_REGISTER + register * CHUNK_ROWS;
}

const FIRST_KEPT_COLUMN = /* @__PURE__ */ addressOf(REGISTERS);
const FIRST_KEPT_CONSTANT = /* @__PURE__ */ addressOf(REGISTERS + COLUMN_REGISTERS);

/** The second result of a loop that writes a pair of registers. */
export function secondOf(first: Operand): Operand {
  return first + (isConstant(first) ? 2 : CHUNK_ROWS);
}

/** Whether an operand is a column that stays where it is until the next chunk. */
export function isKeptColumn(operand: Operand): boolean {
  return operand >= FIRST_KEPT_COLUMN;
}

/**
 * The registers in which formulas are worked out, and the rows that they are worked out for: a chunk, or
 * some of its rows. Registers are a stack. Whoever takes some sets `used` back when they are done with.
 */
class Workspace {
  loops: Loops = plainLoops;
  f64 = new Float64Array(memory);
  f32 = new Float32Array(memory);
  i32 = new Int32Array(memory);
  used = 0;
  /** The chunk's first row. */
  first = 0;
  count = 0;
  /** Where in `i32` the rows' places are listed, or 0 for the whole chunk. */
  list = 0;
  private chunkRows = 0;
  /** It differs for each chunk that is begun. */
  private visit = 0;
  private keptColumns = 0;
  /** For each register of constants, how many rows it is filled for, and when it was last asked for. */
  private readonly filledRows = new Int32Array(CONSTANT_REGISTERS);
  private readonly askedAt = new Float64Array(CONSTANT_REGISTERS + 1);
  private readonly constants = new Float64Array(CONSTANT_REGISTERS);
  private tables = new WeakMap<Float64Array, number>();
  private tablesEnd = FIRST_TABLE;

  /** Both kinds of loop give the same bits, so this may come between any two ticks. */
  useSimd(binary: string): void {
    const module = this.loops === plainLoops && (instantiate(binary) as SimdModule | undefined);
    if (!module) return;
    const { buffer } = module.memory;
    this.loops = module;
    this.f64 = new Float64Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.filledRows.fill(0);
    this.forgetTables();
  }

  /** Begins on the chunk from `first`, of so many rows in all. */
  beginChunk(first: number, rows: number): void {
    const { f64 } = this;
    f64[NOTHING] = f64[NOTHING + 1] = 0;
    f64[UNIT] = f64[UNIT + 1] = 1;
    this.used = SINGLES_REGISTER + 1;
    this.first = first;
    this.count = this.chunkRows = Math.min(CHUNK_ROWS, rows - first);
    this.list = this.keptColumns = 0;
    this.visit++;
  }

  take(): number {
    return this.used++;
  }

  takePair(): number {
    return (this.used += 2) - 2;
  }

  rowAt(index: number): number {
    return this.first + (this.list ? this.i32[this.list + index] >> 3 : index);
  }

  /** A constant with the number in `values[index]`. A fraction passed as an argument might be boxed. */
  loadNumber(values: ArrayLike<number>, index: number): Operand {
    const at = 2 * this.take();
    this.f64[at] = this.f64[at + 1] = values[index];
    return at;
  }

  loadInteger(value: number): Operand {
    const at = 2 * this.take();
    this.f64[at] = this.f64[at + 1] = value;
    return at;
  }

  load(quantity: Quantity): Operand {
    const { column } = quantity;
    if (!column) return this.loadOffset(quantity);
    if (!quantity.offset) return this.loadColumn(column);
    const register = this.take();
    const offset = this.loadOffset(quantity);
    const sum = this.apply(this.loops.addProduct, register, offset, this.loadColumn(column), UNIT);
    this.used = register + 1;
    return sum;
  }

  /** Loads a number for each row, and takes one register at most. */
  loadSpread(quantity: Quantity): Operand {
    const { used } = this;
    const operand = this.load(quantity);
    return isConstant(operand) ? this.copy((this.used = used + 1) - 1, operand) : operand;
  }

  loadOffset(quantity: Quantity): Operand {
    if (!quantity.offset) return NOTHING;
    const at = 2 * this.take();
    this.f64[at] = this.f64[at + 1] = quantity.offset;
    return at;
  }

  loadColumn(column: Column | undefined): Operand {
    if (!column) return NOTHING;
    const { f64, i32, list, count, first } = this;
    const isKept = column.keptFor === this.visit;
    if (isKept && !list) return column.keptAt;
    if (!list) return this.loadChunk(column);
    const out = addressOf(this.take());
    if (isKept || 4 * count >= this.chunkRows) {
      const { used } = this;
      this.loops.gather(
        8 * out,
        8 * count,
        8 * (isKept ? column.keptAt : this.loadChunk(column)),
        4 * list,
      );
      this.used = used;
    } else {
      const { values } = column;
      for (let index = 0; index < count; index++)
        f64[out + index] = values[first + (i32[list + index] >> 3)];
    }
    return out;
  }

  private loadChunk(column: Column): Operand {
    const isKept = this.keptColumns < COLUMN_REGISTERS;
    const at = isKept
      ? FIRST_KEPT_COLUMN + CHUNK_ROWS * this.keptColumns++
      : addressOf(this.take());
    if (isKept) column.keptFor = this.visit;
    column.keptAt = at;
    const chunk = column.chunkAt(this.first);
    if (chunk instanceof Float64Array) this.f64.set(chunk, at);
    else {
      this.f32.set(chunk, 2 * addressOf(SINGLES_REGISTER));
      this.loops.widen(8 * at, 8 * this.chunkRows, 8 * addressOf(SINGLES_REGISTER));
    }
    return at;
  }

  /** A constant with the first word of a table's copy, plus `shift`. The copy lasts until the next call. */
  loadTable(table: Float64Array, shift = 0): Operand {
    if (!this.tables.has(table)) {
      if (this.tablesEnd + table.length > MEMORY_WORDS) this.forgetTables();
      this.tables.set(table, this.tablesEnd);
      this.f64.set(table, this.tablesEnd);
      this.tablesEnd += table.length;
    }
    return this.loadInteger((this.tables.get(table) as number) + shift);
  }

  private forgetTables(): void {
    this.tables = new WeakMap();
    this.tablesEnd = FIRST_TABLE;
  }

  /**
   * The address that a loop reads an operand at. A loop that told constants from registers would take twice
   * as long, so a constant is spread over a register. That lasts for one loop at least.
   */
  bytesOf(operand: Operand): number {
    if (!isConstant(operand)) return 8 * operand;
    const { f64, constants, filledRows, askedAt, count } = this;
    let found = 0;
    for (let index = 0; index < CONSTANT_REGISTERS; index++) {
      if (constants[index] === f64[operand]) {
        found = index;
        break;
      }
      if (askedAt[index] < askedAt[found]) found = index;
    }
    const at = FIRST_KEPT_CONSTANT + found * CHUNK_ROWS;
    askedAt[found] = ++askedAt[CONSTANT_REGISTERS];
    if (constants[found] !== f64[operand] || filledRows[found] < count) {
      constants[found] = f64[operand];
      // A last vector may reach one row past the count.
      filledRows[found] = count + (count & 1);
      this.loops.fill(8 * at, 8 * filledRows[found], 8 * operand);
    }
    return 8 * at;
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
    if (isConstant(a | b | c | d | e | f)) {
      loop(16 * register, 16, 8 * a, 8 * b, 8 * c, 8 * d, 8 * e, 8 * f);
      return 2 * register;
    }
    const out = addressOf(register);
    // prettier-ignore
    loop(8 * out, 8 * this.count, this.bytesOf(a), this.bytesOf(b), this.bytesOf(c), this.bytesOf(d), this.bytesOf(e), this.bytesOf(f));
    return out;
  }

  /** Runs a loop that answers a question about two operands. */
  ask(loop: (bytes: number, a: number, b: number) => boolean, a: Operand, b: Operand): boolean {
    if (isConstant(a | b)) return loop(8, 8 * a, 8 * b);
    return loop(8 * this.count, this.bytesOf(a), this.bytesOf(b));
  }

  /** Copies an operand to a register, as a number for each row. */
  copy(register: number, operand: Operand): Operand {
    const out = addressOf(register);
    if (isConstant(operand)) this.loops.fill(8 * out, 8 * this.count, 8 * operand);
    else if (operand !== out) this.f64.copyWithin(out, operand, operand + this.count);
    return out;
  }

  /** An operand as a number for each row. It may take a register. */
  spread(operand: Operand): Operand {
    return isConstant(operand) ? this.copy(this.take(), operand) : operand;
  }

  /** Takes a register for a result that has as many numbers as `source`. */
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
