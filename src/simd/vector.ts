// What the loops are written in, for JavaScript, where a vector is one number. `assembly/vector.ts` has the
// same operations on two numbers at once. Each is one IEEE 754 operation, so both give the same bits.

import { MEMORY_WORDS } from './layout.js';

export type Integer = number;
/** A place in the memory, in bytes. */
export type Address = number;
export type Flag = boolean;
export type Fraction = number;
export type Vector = number;
export type Mask = boolean;

/** The bytes of a vector. */
export const STRIDE = 8;

/** The system gives it pages only as they are touched. The views are constants, since the loops are then twice as fast. */
export const memory = /* @__PURE__ */ new ArrayBuffer(8 * MEMORY_WORDS);
const doubles = /* @__PURE__ */ new Float64Array(memory);
const singles = /* @__PURE__ */ new Float32Array(memory);
const integers = /* @__PURE__ */ new Int32Array(memory);

export const load = (at: Address): Vector => doubles[at >> 3];
export const loadSingle = (at: Address): Vector => singles[at >> 2];
export const store = (at: Address, a: Vector): void => void (doubles[at >> 3] = a);
export const storeSingle = (at: Address, a: Vector): void => void (singles[at >> 2] = a);
export const loadOne = load;
export const storeOne = store;
export const loadInteger = (at: Address): Integer => integers[at >> 2];
export const storeInteger = (at: Address, a: Integer): void => void (integers[at >> 2] = a);
/** A vector from two places. The second is for its last row, if it has more than one. */
export const loadPair = (first: Address, _last: Address): Vector => doubles[first >> 3];
/** The number in a vector's first row, which must be whole and not negative. */
export const firstInteger = (a: Vector): Integer => a | 0;
export const lastInteger = firstInteger;
export const splat = (value: Fraction): Vector => value;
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
/** Whether a mask holds for any row in a vector's first `bytes`. */
export const holdsWithin = (mask: Mask, _bytes: Integer): Flag => mask;
export const countOf = (flag: Flag): Integer => +flag;
