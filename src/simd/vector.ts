// What `loops.ts` is written in, for JavaScript, where a vector is one number. `assembly/vector.ts` has the
// same operations on two numbers at once. Each is one IEEE 754 operation, so both give the same bits.

import { MEMORY_WORDS } from './layout.js';

export type Integer = number;
export type Flag = boolean;
export type Fraction = number;
export type Vector = number;
export type Mask = boolean;

/** How many rows a vector holds. */
export const WIDTH = 1;

let doubles: Float64Array<ArrayBuffer>;
let singles: Float32Array<ArrayBuffer>;

/** The memory is made when it is first asked for, since most engines never need it. */
export function openMemory(): ArrayBuffer {
  doubles ??= new Float64Array(MEMORY_WORDS);
  singles ??= new Float32Array(doubles.buffer);
  return doubles.buffer;
}

export const load = (at: Integer): Vector => doubles[at];
export const loadSingle = (at: Integer): Vector => singles[at];
export const store = (at: Integer, a: Vector): void => void (doubles[at] = a);
export const storeSingle = (at: Integer, a: Vector): void => void (singles[at] = a);
export const splat = (value: Fraction): Vector => value;
export const toSingle = (a: Vector): Vector => Math.fround(a);
export const add = (a: Vector, b: Vector): Vector => a + b;
export const subtract = (a: Vector, b: Vector): Vector => a - b;
export const multiply = (a: Vector, b: Vector): Vector => a * b;
export const divide = (a: Vector, b: Vector): Vector => a / b;
export const min = (a: Vector, b: Vector): Vector => (b < a ? b : a);
export const max = (a: Vector, b: Vector): Vector => (a < b ? b : a);
export const abs = (a: Vector): Vector => Math.abs(a);
export const trunc = (a: Vector): Vector => Math.trunc(a);
export const less = (a: Vector, b: Vector): Mask => a < b;
export const equal = (a: Vector, b: Vector): Mask => a === b;
export const not = (a: Mask): Mask => !a;
export const both = (a: Mask, b: Mask): Mask => a && b;
export const choose = (mask: Mask, a: Vector, b: Vector): Vector => (mask ? a : b);
/** Whether a mask holds for any of a vector's first `rows` rows. */
export const holdsWithin = (mask: Mask, _rows: Integer): Flag => mask;
