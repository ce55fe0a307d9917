// AssemblyScript. It takes the place of `src/simd/vector.ts` when the loops are compiled to WebAssembly.

export type Integer = i32;
export type Flag = bool;
export type Fraction = f64;
export type Vector = v128;
export type Mask = v128;

export const WIDTH = 2;

export function load(at: Integer): Vector {
  return v128.load(at << 3);
}

export function loadSingle(at: Integer): Vector {
  return f64x2.promote_low_f32x4(v128.load64_zero(at << 2));
}

export function store(at: Integer, a: Vector): void {
  v128.store(at << 3, a);
}

export function storeSingle(at: Integer, a: Vector): void {
  v128.store64_lane(at << 2, f32x4.demote_f64x2_zero(a), 0);
}

export function splat(value: Fraction): Vector {
  return f64x2.splat(value);
}

export function toSingle(a: Vector): Vector {
  return f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(a));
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

export function holdsWithin(mask: Mask, rows: Integer): Flag {
  return (i64x2.bitmask(mask) & (rows < WIDTH ? 1 : 3)) !== 0;
}
