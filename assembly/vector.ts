// AssemblyScript. It takes the place of `src/simd/vector.ts` when the loops are compiled to WebAssembly.

export type Integer = i32;
export type Address = i32;
export type Flag = bool;
export type Fraction = f64;
export type Vector = v128;
export type Mask = v128;

export const STRIDE = 16;

export function load(at: Address): Vector {
  return v128.load(at);
}

export function loadSingle(at: Address): Vector {
  return f64x2.promote_low_f32x4(v128.load64_zero(at));
}

export function store(at: Address, a: Vector): void {
  v128.store(at, a);
}

export function storeSingle(at: Address, a: Vector): void {
  v128.store64_lane(at, f32x4.demote_f64x2_zero(a), 0);
}

export function loadOne(at: Address): Fraction {
  return f64.load(at);
}

export function storeOne(at: Address, a: Fraction): void {
  f64.store(at, a);
}

export function loadInteger(at: Address): Integer {
  return i32.load(at);
}

export function storeInteger(at: Address, a: Integer): void {
  i32.store(at, a);
}

export function loadPair(first: Address, last: Address): Vector {
  return v128.load64_lane(last, v128.load64_zero(first), 1);
}

/** A whole number plus this has the number in its lowest bits, which is quicker to read than to convert. */
const SHIFTER: f64 = 2 ** 52;

export function firstInteger(a: Vector): Integer {
  return i32x4.extract_lane(f64x2.add(a, f64x2.splat(SHIFTER)), 0);
}

export function lastInteger(a: Vector): Integer {
  return i32x4.extract_lane(f64x2.add(a, f64x2.splat(SHIFTER)), 2);
}

export function splat(value: Fraction): Vector {
  return f64x2.splat(value);
}

export function add(a: Vector, b: Vector): Vector {
  return f64x2.add(a, b);
}

export function subtract(a: Vector, b: Vector): Vector {
  return f64x2.sub(a, b);
}

export function multiply(a: Vector, b: Vector): Vector {
  return f64x2.mul(a, b);
}

export function divide(a: Vector, b: Vector): Vector {
  return f64x2.div(a, b);
}

export function min(a: Vector, b: Vector): Vector {
  return f64x2.pmin(a, b);
}

export function max(a: Vector, b: Vector): Vector {
  return f64x2.pmax(a, b);
}

export function abs(a: Vector): Vector {
  return f64x2.abs(a);
}

export function trunc(a: Vector): Vector {
  return f64x2.trunc(a);
}

export function less(a: Vector, b: Vector): Mask {
  return f64x2.lt(a, b);
}

export function equal(a: Vector, b: Vector): Mask {
  return f64x2.eq(a, b);
}

export function not(a: Mask): Mask {
  return v128.not(a);
}

export function both(a: Mask, b: Mask): Mask {
  return v128.and(a, b);
}

export function choose(mask: Mask, a: Vector, b: Vector): Vector {
  return v128.bitselect(a, b, mask);
}

export function holdsWithin(mask: Mask, bytes: Integer): Flag {
  return (i64x2.bitmask(mask) & (bytes < STRIDE ? 1 : 3)) !== 0;
}

export function countOf(flag: Flag): Integer {
  return i32(flag);
}
